"""Text models and the experiments that evaluate them. torch and transformers load only when a model needs them."""
