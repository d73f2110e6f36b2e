import importlib.util
import os
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

import jax
import lowerdeck
import ml_dtypes
import numpy as np
from lowerdeck.local import default_server


def identity(of):
    return f"func.func @main(%x: {of}) -> {of} {{ return %x : {of} }}"


class Client(unittest.TestCase):
    def test_a_function_gives_arrays_and_steps(self):
        x, unused = np.linspace(-1, 1, 6, dtype="float32").reshape(2, 3), np.int32(4)
        trace = lowerdeck.compile(lambda it, _: {"y": it["x"].T @ it["x"]}, {"x": x}, unused)
        np.testing.assert_allclose(trace.outputs[0], x.T @ x, 1e-6)
        self.assertIn("stablehlo.dot_general", trace.after("parse"))
        self.assertIn("linalg.generic", trace.after("stablehlo-to-linalg"))
        self.assertGreater(trace.seconds, 0)

    def test_every_type_and_layout_goes_and_comes_back(self):
        types = {"i1": bool, "ui64": "uint64", "i16": ">i2", "bf16": ml_dtypes.bfloat16}
        types |= {"complex<f32>": "complex64", "f8E5M2": ml_dtypes.float8_e5m2}
        for name, dtype in types.items():
            x = np.arange(12).reshape(3, 4).astype(dtype).T[::2]
            for given, shape in ((x, "?x?x"), (x[:0], "?x?x"), (np.asarray(x[1, 1]), "")):
                (found,) = lowerdeck.compile(identity(f"tensor<{shape}{name}>"), given).outputs
                self.assertEqual((found.dtype.name, found.shape), (x.dtype.name, given.shape))
                self.assertEqual(found.tolist(), given.tolist())

    def test_each_8_bit_float_is_read_and_rounded_as_ml_dtypes_does(self):
        names = "E3M4 E4M3 E4M3FN E4M3FNUZ E4M3B11FNUZ E5M2 E5M2FNUZ"
        for name in names.split():
            dtype = getattr(ml_dtypes, f"float8_{name.lower()}")
            every = np.arange(256, dtype="uint8").view(dtype).astype(float)
            finite = np.sort(every[np.isfinite(every)])
            between = [finite[:-1] + np.diff(finite) * share for share in (0, 0.25, 0.5, 0.75)]
            numbers = np.concatenate(between).tolist()
            source = identity(f"tensor<?xf8{name}>")
            (found,) = lowerdeck.compile(source, numbers).outputs
            self.assertEqual(found.tobytes(), np.array(numbers).astype(dtype).tobytes(), name)
            inputs = [{"data": [str(it) for it in every]}]
            trace = default_server().json("compile", {"source": source, "run": {"inputs": inputs}})
            np.testing.assert_array_equal(
                np.array(trace["run"]["outputs"][0]["data"], float), every
            )

    def test_64_megabytes_are_no_burden(self):
        x = np.arange(16 << 20, dtype="float32")
        (found,) = lowerdeck.compile(lambda x: -x, x).outputs
        self.assertTrue(np.array_equal(found, -x))

    def test_a_text_runs_if_it_can_and_a_template_takes_its_inputs_type(self):
        seven = "func.func @main() -> i32 { %0 = arith.constant 7 : i32\n return %0 : i32 }"
        self.assertEqual(lowerdeck.compile(seven).outputs, [7])
        self.assertEqual(lowerdeck.compile(seven, run=False).outputs, [])
        self.assertEqual(lowerdeck.compile(identity("f32")).outputs, [])
        template = Path(__file__).parents[2] / "op_definitions/neg.mlir.tmpl"
        (found,) = lowerdeck.compile(template, np.int16([1, -2])).outputs
        self.assertEqual((found.dtype, found.tolist()), (np.int16, [-1, 2]))

    def test_a_portable_artifact_opens(self):
        x = np.float32([1, 2, 3])
        exported = jax.export.export(jax.jit(lambda x: jax.nn.relu(x - 2).sum() * x))(x)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "f.mlirbc")
            path.write_bytes(exported.mlir_module_serialized)
            trace = lowerdeck.compile(path, x)
        self.assertIn("vhlo.", trace.after("source"))
        self.assertEqual(trace.outputs[0].tolist(), [1, 2, 3])

    def test_errors_say_where_and_keep_the_trace(self):
        with self.assertRaisesRegex(lowerdeck.CompileError, "line 2: ") as caught:
            lowerdeck.compile("\nfunc.func @main( {")
        self.assertEqual(caught.exception.trace.errors[0].kind, "syntax")
        self.assertTrue(lowerdeck.compile("(", check=False).errors)
        with self.assertRaisesRegex(lowerdeck.ServerError, "400.*pipline"):
            lowerdeck.compile("", pipline="cse")
        with self.assertRaisesRegex(lowerdeck.CompileError, "@lapack_"):
            lowerdeck.compile(jax.numpy.linalg.cholesky, np.eye(2, dtype="float32"))

    def test_a_simulated_gpu_has_no_time(self):
        x = np.float32([-2])
        trace = lowerdeck.compile(jax.numpy.abs, x, target="gpu", run={"simulate": True})
        self.assertEqual((trace.outputs[0].tolist(), trace.seconds), ([2], None))

    def test_a_notebook_frames_a_link(self):
        trace = lowerdeck.compile(jax.numpy.tanh, np.float32([0.5]))
        self.assertIn(f'src="{trace.share()}?embed=1"', trace._repr_html_())
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for query, is_refused in (("?embed=1", False), ("", True)):
            with opener.open(trace.share() + query) as page:
                self.assertEqual("X-Frame-Options" in page.headers, is_refused)
                self.assertEqual("frame-ancestors" in str(page.headers), is_refused)

    def test_no_framework_is_imported_and_the_server_ends_with_its_process(self):
        script = f"""
import sys, lowerdeck
print(lowerdeck.compile({identity("f32")!r}, 2.5).outputs[0], "jax" in sys.modules)
print(lowerdeck.local.default_server().url)"""
        printed = subprocess.check_output([sys.executable, "-c", script], text=True, env=os.environ)
        *said, url = printed.split()
        self.assertEqual(said, ["2.5", "False"])
        with self.assertRaisesRegex(lowerdeck.ServerError, "did not answer"):
            lowerdeck.Server(url).json("toolchains")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_a_module_gives_pytorchs_answer(self):
        import torch

        nn = torch.nn
        torch.manual_seed(0)
        net = [nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()]
        encoder = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        cases = [(nn.Sequential(*net, nn.Linear(36, 3)), (5, 2, 8, 8)), (encoder, (2, 5, 8))]
        for module, shape in cases:
            x = torch.randn(shape)
            (found,) = lowerdeck.compile(module.eval(), x).outputs
            np.testing.assert_allclose(found, module(x).detach(), 1e-4, 1e-5)

        class Doubled(nn.Module):
            def forward(self, x):
                return x + x

        (found,) = lowerdeck.compile(Doubled(), torch.tensor([100, 200], dtype=torch.uint8)).outputs
        self.assertEqual((found.dtype, found.tolist()), (np.uint8, [200, 144]))
