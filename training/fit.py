"""Fine-tunes the network on encoded examples."""

import random
import time

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.examples import IGNORED
from training.network import HEADS, Network

_LOSS_WEIGHTS = (1.0, 0.5, 0.5, 0.6, 2.0)


def batches(examples: list[np.ndarray], size: int, rng: random.Random) -> list[Tensor]:
    """Examples of like length go together, so that little work is spent on padding."""
    ordered = sorted(examples, key=len)
    made = []
    for first in range(0, len(ordered), size):
        group = ordered[first : first + size]
        padded = np.full((len(group), len(group[-1]), 7), IGNORED, np.int32)
        for row, example in zip(padded, group, strict=True):
            row[: len(example)] = example
        made.append(torch.from_numpy(padded))
    rng.shuffle(made)
    return made


def predict(network: Network, embeddings: Tensor, batch: Tensor) -> tuple[Tensor, ...]:
    ids, marks = batch[..., 0], batch[..., 1]
    embedded = embeddings[ids.clamp(min=0)]
    if network.training:
        # Blurred pieces teach it to lean on the meaning of the sentence, not on exact words.
        embedded = embedded + 0.3 * embedded.std() * torch.randn_like(embedded)
    with torch.autocast("cuda", torch.bfloat16, enabled=batch.is_cuda):
        scores = network(embedded, marks.clamp(min=0), (ids >= 0)[:, None, None, :])
    return scores.float().split(HEADS, dim=-1)


def _loss(network: Network, embeddings: Tensor, batch: Tensor, agreement: float) -> Tensor:
    """With `agreement`, each example is read twice under different noise, and both must agree."""
    batch = torch.cat([batch, batch]) if agreement else batch
    total = torch.zeros((), device=batch.device)
    for head, scores in enumerate(predict(network, embeddings, batch)):
        scores, labels = scores.flatten(0, 1), batch[..., 2 + head].flatten()
        loss = functional.cross_entropy(scores, labels, label_smoothing=0.005).nan_to_num()
        if agreement:
            first, second = scores.log_softmax(-1).chunk(2)
            counts = labels.chunk(2)[0] != IGNORED
            gaps = ((first.exp() - second.exp()) * (first - second)).sum(-1) / 2
            loss = loss + agreement * (gaps * counts).sum() / counts.sum().clamp(min=1)
        total = total + _LOSS_WEIGHTS[head] * loss
    return total


def fit(
    network: Network, embeddings: Tensor, data: list[Tensor], rate: float, agreement: float
) -> None:
    device = embeddings.device
    network.to(device).train()
    fresh = [*network.heads.parameters(), *network.marks.parameters()]
    # Lower layers hold what the base model knows of words, so they change more slowly.
    groups = [{"params": fresh, "lr": 8 * rate}]
    groups.append({"params": [network.positions, *network.norm.parameters()], "lr": rate / 3})
    for depth, layer in enumerate(reversed(network.layers)):
        groups.append({"params": list(layer.parameters()), "lr": rate * 0.9**depth})
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.05 * len(data)), 1 - step / len(data))
    )
    started = time.monotonic()
    for step, batch in enumerate(data, 1):
        batch = batch.to(device, non_blocking=True).long()
        loss = _loss(network, embeddings, batch, agreement)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % max(1, len(data) // 10) == 0:
            seconds = time.monotonic() - started
            print(f"step {step}/{len(data)}: loss {loss.item():.3f}, {seconds:.0f} s", flush=True)
    network.eval()
