// What `web/src/playground/work/log.rs` imports: a log is handled as a blob, a slice at a time.

/** Small enough to be encoded between two frames. */
const SLICE = 1 << 20;
/** How far into a text to look for the headers of dumps. */
const START = 8 << 20;
/** It may follow a build's time stamp. One inside a comment is a test's `// CHECK:` line. */
const HEADER = /^[^/\n]{0,80}(?:\/\/ -----\/\/|(?:\/\/ )?\*\*\*) IR Dump (?:After|Before)/gm;

/** One dump alone is a module to compile, unless there is much more to come. */
function startsLog(start: string, size: number): boolean {
  return (start.match(HEADER)?.length ?? 0) >= (size > START ? 1 : 2);
}

/** PowerShell's `>` writes UTF-16. */
async function decoderOf(file: Blob): Promise<TextDecoder> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8");
}

export async function isLog(file: Blob): Promise<boolean> {
  const start = (await decoderOf(file)).decode(await file.slice(0, START).arrayBuffer());
  return startsLog(start, file.size);
}

/** The JSON of a request to read the log. */
export async function logRequest(file: Blob): Promise<Blob> {
  const decoder = await decoderOf(file);
  const parts: BlobPart[] = ['{"language":"log","source":"'];
  for (let from = 0; from < file.size; from += SLICE) {
    const bytes = await file.slice(from, from + SLICE).arrayBuffer();
    const text = decoder.decode(bytes, { stream: from + SLICE < file.size });
    parts.push(new Blob([JSON.stringify(text).slice(1, -1)]));
  }
  return new Blob([...parts, '"}']);
}

export function blobOf(text: string): Blob {
  return new Blob([text]);
}

/** A pasted log goes to `open`, and to no editor or field. */
export function onLogPaste(open: (file: Blob) => void): void {
  const intercept = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!startsLog(text.slice(0, START), text.length)) return;
    event.preventDefault();
    event.stopPropagation();
    open(blobOf(text));
  };
  addEventListener("paste", intercept, { capture: true });
}
