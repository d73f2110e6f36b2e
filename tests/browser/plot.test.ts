import assert from "node:assert/strict";
import { type Playground, shows } from "./playground";
import { check } from "./site";

const EXP = `func.func @Exp(%x: tensor<*xelem_type>) -> tensor<*xelem_type> attributes {tf_entry} {
  %y = "tf.Exp"(%x) : (tensor<*xelem_type>) -> tensor<*xelem_type>
  return %y : tensor<*xelem_type>
}
`;

/** An exp of one's own that gives a constant, so that its error is known. */
const constantExp = (type: string, value: string) => `${EXP}
func.func private @exp_${type}(%x: ${type}) -> ${type} {
  %y = arith.constant ${value} : ${type}
  return %y : ${type}
}`;

async function worst(it: Playground, reference: string): Promise<number> {
  await it.results.locator(".row[aria-busy=false]").waitFor();
  await shows(it.results.locator(".worst"), `against ${reference}.`);
  assert.deepEqual(await it.results.getByRole("alert").allTextContents(), []);
  return parseFloat((await it.results.locator(".worst b").textContent())!);
}

async function setRange(it: Playground, from: string, to: string) {
  for (const [label, text] of Object.entries({ From: from, To: to })) {
    await it.field(label).fill(text);
    await it.field(label).press("Enter");
  }
}

async function plotOwn(it: Playground, source: string, type: string) {
  await it.open(`?kernel=exp&elem_type=${type}`);
  await it.paste(source);
  await it.compiled();
  await it.run();
  await it.button("Plot").click();
}

check("the curve is the kernel's, over a range that is in the address", async (it) => {
  await it.open("?kernel=sin&results=plot");
  await setRange(it, "1", "2");
  await it.page.reload();
  assert.ok((await worst(it, "the same template at f64")) <= 4);
  const curve = it.results.getByRole("img", { name: "The kernel's results" });
  await curve.locator(".u-over").hover();
  await shows(curve.locator(".u-value"), /\d/);
  const [x, y] = (await curve.locator(".u-value").allTextContents()).map(Number);
  assert.ok(Math.abs(x! - 1.5) < 0.02 && Math.abs(y! - Math.sin(x!)) < 1e-6, `${x}, ${y}`);

  await setRange(it, "3", "2");
  await shows(it.results.getByRole("alert"), "From must be below To");
});

for (const type of ["f16", "bf16", "f32", "f64"]) {
  check(`a correctly rounded ${type} sqrt is off by up to half an ulp`, async (it) => {
    await it.open(`?kernel=sqrt&elem_type=${type}&results=plot`);
    const ulps = await worst(it, type === "f64" ? "long double" : "the same template at f64");
    assert.ok(ulps > 0.45 && ulps <= 0.5, `${ulps}`);
  });
}

check("one's own function is measured against the wider one", async (it) => {
  await plotOwn(it, constantExp("f32", "1.0"), "f32");
  await setRange(it, "0", "1e-4");
  await shows(it.results.locator(".worst"), `${Math.round(Math.expm1(1e-4) * 2 ** 23)} ulp`);

  await plotOwn(it, constantExp("f64", "1.0"), "f64");
  await setRange(it, "0", "1e-15");
  await shows(it.results.locator(".worst"), `${(1e-15 * 2 ** 52).toFixed(2)} ulp at x = `);
  await setRange(it, "0", "1000");
  await shows(it.results.getByRole("alert"), /disagree on a NaN or an infinity.*x = (709|710)\./);
});

check("poles and NaNs are gaps, and are no errors where the reference has them", async (it) => {
  await it.open("?kernel=digamma&elem_type=f64&results=plot");
  assert.ok((await worst(it, "long double")) <= 16);
  await shows(it.results, "not on the curve: 4 NaN, 1 infinite");

  await it.open("?kernel=lgamma&results=plot");
  assert.ok((await worst(it, "the same template at f64")) <= 16);
  await shows(it.results, "not on the curve: 5 infinite");

  await it.open("?kernel=exp&results=plot&from=-1e300&to=1e300");
  assert.ok((await worst(it, "the same template at f64")) <= 4);
});

check("what has no reference or no plot says so", async (it) => {
  await it.open("?example=gelu&results=plot");
  await worst(it, "the same template at f64");
  await it.pick("Element type", "f64");
  await shows(it.results, "There is no wider reference");
  assert.equal(await it.results.getByRole("img").count(), 1);

  await it.open("?kernel=add_v2&results=plot");
  await shows(it.results, "a kernel of one input");
  await it.open("?example=matmul&results=plot");
  await it.table();
  assert.equal(await it.button("Plot").count(), 0);
});
