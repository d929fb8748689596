"""The guide's training script, in TRL's own trainer. It downloads a model of 270 MB."""

import runpy
from importlib.util import find_spec

import pytest

import chainproof
from tests.support import ROOT
from tests.test_docs import BLOCK, run_console, text_of

pytestmark = pytest.mark.skipif(not find_spec("trl"), reason="TRL is not installed")


def test_the_guide_trains_for_two_steps(tmp_path, monkeypatch):
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    except OSError:
        pytest.skip("the model cannot be downloaded")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    for _, file, text in BLOCK.findall(text_of(ROOT / "docs" / "benchmarking-models.md")):
        if text.startswith("$ chainproof dataset"):
            run_console(text)
        elif file == "train.py":
            (tmp_path / file).write_text(text, encoding="utf-8")
    trainer = runpy.run_path("train.py")["trainer"]
    assert trainer.state.global_step == 2
    assert "rewards/chainproof_shaped/mean" in trainer.state.log_history[-1]

    # The model is never right, so the trainer is also handed replies that are.
    row = next(row for row in trainer.train_dataset if row["solvable"])
    (level,) = chainproof.load(f"sed/train.jsonl#{row['name']}")
    answer = "Answer: " + "→".join(string or "ε" for string in chainproof.solve(level).chain)
    texts = [f"{answer}<|im_end|>", f"<think>Perhaps\n{answer}", "Answer: no solution<|im_end|>"]
    ids = [tokenizer.encode(text) for text in texts]
    replies = [[{"role": "assistant", "content": ""}]] * 3
    rewards = trainer._calculate_rewards([row] * 3, [row["prompt"]] * 3, replies, ids)
    assert rewards.flatten().tolist() == [1, 0, 0]
