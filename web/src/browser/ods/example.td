// Click $factor to light the C++ that it made, or a name on the
// right to light its cause. The C++ follows as you type.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Signal_Dialect : Dialect {
  let name = "signal";
  let cppNamespace = "::signal";
  let useDefaultTypePrinterParser = 1;
}

def Signal_StreamType : TypeDef<Signal_Dialect, "Stream"> {
  let mnemonic = "stream";
  let parameters = (ins "unsigned":$hertz);
  let assemblyFormat = "`<` $hertz `>`";
}

def Signal_GainOp : Op<Signal_Dialect, "gain", [
    Pure, AllTypesMatch<["input", "output"]>]> {
  let summary = "Makes a stream louder or quieter";
  let description = [{
    Multiplies each sample by `factor`. With `clip`, the product stays
    within -1 and 1.

    ```mlir
    %quiet = signal.gain %voice by 0.5 clip : <48000>
    ```
  }];

  let arguments = (ins Signal_StreamType:$input,
                       F64Attr:$factor,
                       UnitAttr:$clip);
  let results = (outs Signal_StreamType:$output);

  let assemblyFormat = [{
    $input `by` $factor (`clip` $clip^)? attr-dict `:` type($input)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}
