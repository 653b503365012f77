"""Fits a line with data-parallel training on CPUs: berth run --nodes 2 torchrun ddp.py"""

import torch
from torch import distributed, nn


def main() -> None:
    distributed.init_process_group("gloo")
    rank = distributed.get_rank()
    # Each rank draws other data, so the weights agree only if the gradients are shared.
    torch.manual_seed(rank)
    model = nn.parallel.DistributedDataParallel(nn.Linear(2, 1, bias=False))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    for _ in range(20):
        inputs = torch.randn(16, 2)
        loss = nn.functional.mse_loss(model(inputs), inputs @ torch.tensor([[2.0], [-3.0]]))
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
    weights = next(model.parameters()).flatten().tolist()
    print(f"rank {rank} of {distributed.get_world_size()}: weights {weights}")
    distributed.destroy_process_group()


if __name__ == "__main__":
    main()
