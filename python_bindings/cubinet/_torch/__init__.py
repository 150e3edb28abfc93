"""Extensions and operators for torch. Importing this alone does not import torch."""
