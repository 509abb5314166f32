"""A model's safetensors weights, run by torch or traced for export to ONNX."""

from collections.abc import Mapping

import torch
import transformers

from sumtrace.backends.hub import Model
from sumtrace.backends.libraries import first_line
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats, Ints


class Forward(torch.nn.Module):
    """Gives token vectors after `layers` layers or, with None, a pair's logits."""

    def __init__(self, model: Model, layers: int | None, attention: str | None = None) -> None:
        super().__init__()
        folder = model.file("model.safetensors").parent
        model.file("config.json")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        kind = transformers.AutoModel if layers else transformers.AutoModelForSequenceClassification
        self.network = kind.from_pretrained(
            folder, attn_implementation=attention, dtype=torch.float32
        )
        if layers and layers > self.network.config.num_hidden_layers:
            raise ModelError(f"The model {model.name} has fewer than {layers} layers.")
        self.layers = layers
        self.inputs = ["input_ids", "attention_mask"]
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            self.inputs.append("token_type_ids")
        self.eval()

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        given = dict(zip(self.inputs, inputs, strict=True))
        output = self.network(**given, output_hidden_states=bool(self.layers))
        wanted: torch.Tensor = output.hidden_states[self.layers] if self.layers else output.logits
        return wanted


class TorchNetwork:
    """`Forward` on a device, taking and giving arrays as `OnnxNetwork` does."""

    def __init__(self, model: Model, layers: int | None, device: str, precision: str) -> None:
        self._name, self._device = model.name, device
        try:
            self._forward = Forward(model, layers).to(device, getattr(torch, precision))
        except ModelError:
            raise
        except Exception as error:  # a damaged or foreign model fails in each library's own way
            raise ModelError(f"Cannot load the model {model.name}: {first_line(error)}") from error

    def __call__(self, inputs: Mapping[str, Ints]) -> Floats:
        try:
            with torch.inference_mode():
                given = (torch.from_numpy(inputs[key]) for key in self._forward.inputs)
                output = self._forward(*(tensor.to(self._device) for tensor in given))
                array: Floats = output.cpu().float().numpy()
        except RuntimeError as error:  # such as a GPU that is out of memory
            raise ModelError(f"{self._name} failed: {first_line(error)}") from error
        return array
