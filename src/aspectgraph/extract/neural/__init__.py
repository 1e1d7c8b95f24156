"""The `neural` extractor: a small int8 encoder under ONNX Runtime."""
