"""A directed graph neural network, written as any user would write a predictor.

The layers are PyTorch Geometric's ``DirGNNConv`` (Rossi et al. 2023, arXiv:2305.10498),
which pass messages along the arcs and against them with separate weights. Everything
is tuned inside ``fit``, on the network that it is given, so no hidden arc has a say.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch_geometric.nn import DirGNNConv, GCNConv, SAGEConv

from dirlink_core import splits
from dirlink_core.evaluation.metrics import auc

WIDTH = 32
VALIDATION = 0.1  # the share of the given arcs that choose the setting and the epochs
VALIDATION_NON_ARCS = 5_000
ASKED = 0.25  # the share of arcs that an epoch predicts from the others
NON_ARCS_PER_ARC = 4
LEARNING_RATE = 0.01
SMOOTHING = 0.95  # scores come from a moving average of the weights, which is steadier
MOST_EPOCHS, CHECK_EVERY, PATIENCE = 800, 10, 80


class Setting(NamedTuple):
    conv: type
    dropout: float


GRID = [Setting(*values) for values in product([GCNConv, SAGEConv], [0.1, 0.4])]


class Trial(NamedTuple):
    auc: float
    epochs: int
    setting: Setting


class Net(nn.Module):
    """Two directed layers over learned embeddings and degrees, then a perceptron."""

    def __init__(self, n_nodes, setting):
        super().__init__()
        self.embedding = nn.Parameter(0.1 * torch.randn(n_nodes, WIDTH))
        self.degrees = nn.Linear(2, WIDTH)
        self.layers = nn.ModuleList(
            DirGNNConv(setting.conv(WIDTH, WIDTH)) for _ in range(2)
        )
        self.dropout = nn.Dropout(setting.dropout)
        self.as_source = nn.Linear(3 * WIDTH, WIDTH)
        self.as_target = nn.Linear(3 * WIDTH, WIDTH)
        self.decoder = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
        )

    def encode(self, arcs):
        """Each node's vector as a source, and as a target."""
        n_nodes = len(self.embedding)
        degrees = [torch.bincount(end, minlength=n_nodes) for end in arcs.T]
        # Scaled, so that they mean the same when some arcs are withheld.
        degrees = torch.stack(degrees, dim=1) * n_nodes / len(arcs)
        states = [self.embedding + self.degrees(degrees.log1p())]
        for layer in self.layers:
            states.append(layer(self.dropout(states[-1]), arcs.T).relu())
        state = self.dropout(torch.cat(states, dim=1))
        return self.as_source(state), self.as_target(state)

    def forward(self, arcs, pairs):
        sources, targets = self.encode(arcs)
        source = sources.index_select(0, pairs[:, 0])
        target = targets.index_select(0, pairs[:, 1])
        return self.decoder(torch.cat([source, target, source * target], dim=1))[:, 0]


class Training:
    """One network of one setting, which learns an epoch at a time."""

    def __init__(self, net, setting, seed):
        torch.manual_seed(seed)
        self.arcs = torch.tensor(net.arcs, dtype=torch.int64)
        self.taken = torch.tensor(net.taken.toarray() + np.eye(net.n_nodes) > 0)
        self.model = Net(net.n_nodes, setting)
        self.average = AveragedModel(
            self.model, multi_avg_fn=get_ema_multi_avg_fn(SMOOTHING)
        ).eval()
        self.optimizer = torch.optim.Adam(
            self.model.parameters(), LEARNING_RATE, fused=True
        )

    def run(self, epochs):
        for _ in range(epochs):
            # An arc that is asked about carries no message, as a missing arc does not.
            asked = torch.rand(len(self.arcs)) < ASKED
            true = self.arcs[asked]
            false = torch.randint(len(self.taken), (NON_ARCS_PER_ARC * len(true), 2))
            false = false[~self.taken[false[:, 0], false[:, 1]]]
            log_odds = self.model(self.arcs[~asked], torch.cat([true, false]))
            labels = (torch.arange(len(log_odds)) < len(true)).float()
            loss = nn.functional.binary_cross_entropy_with_logits(log_odds, labels)
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            self.average.update_parameters(self.model)
        return self

    @torch.no_grad()
    def score(self, pairs):
        return self.average(self.arcs, torch.tensor(pairs, dtype=torch.int64)).numpy()


def early_stopping(training, setting, true, false):
    """Train until the validation AUC has stopped rising, and return its best point."""
    best = Trial(0.0, 0, setting)
    for epochs in range(CHECK_EVERY, MOST_EPOCHS + 1, CHECK_EVERY):
        scores = training.run(CHECK_EVERY).score(np.r_[true, false])
        trial = Trial(auc(*np.split(scores, [len(true)])), epochs, setting)
        if trial.auc > best.auc:
            best = trial
        elif epochs - best.epochs >= PATIENCE:
            break
    return best


def tune(net, seed):
    """Every setting's best point, on validation arcs taken from this network."""
    rng = np.random.default_rng(seed)
    seen, true = splits.hide_arcs(net, VALIDATION, rng)
    false = splits.non_arcs(net, VALIDATION_NON_ARCS, rng)
    return [
        early_stopping(Training(seen, setting, seed), setting, true, false)
        for setting in GRID
    ]


def fit(net, seed):
    """Tune, and then train the best setting afresh with the validation arcs back."""
    torch.set_num_threads(1)
    best = max(tune(net, seed), key=lambda trial: trial.auc)
    return Training(net, best.setting, seed).run(best.epochs)
