"""The rewards for rows of `dataset`, in the shapes that trainers call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from chainproof.solver.grading import rewards
from chainproof.solver.grading.reasoning import MARKERS, left_open

_Prompt = str | list[dict[str, Any]]


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    shaped: bool = False,
    opened_by: str = "",
    **_: object,
) -> float:
    """The reward, as verl calls it.

    verl hands over no prompt, so `opened_by` names the marker, such as `<think>`, with which the
    chat template opens the reasoning.
    """
    if opened_by and opened_by.lower() not in MARKERS:
        raise ValueError(f"opened_by must be a marker such as <think>, not {opened_by!r}")
    level, solvable, depth = rewards.read_ground_truth(ground_truth)
    return rewards.reward(level, opened_by + solution_str, solvable, shaped, depth)


def trl_reward(
    tokenizer: Any, shaped: bool = False, *, chat_template_kwargs: Mapping[str, Any] | None = None
) -> Callable[..., list[float]]:
    """A function for TRL's `reward_funcs`. Give it the trainer's `chat_template_kwargs`, if any."""
    return _TrlReward(getattr(tokenizer, "tokenizer", tokenizer), shaped, chat_template_kwargs)


class _TrlReward:
    """It decodes the token ids itself, since TRL's text lacks markers that are special tokens."""

    def __init__(self, tokenizer: Any, shaped: bool, options: Mapping[str, Any] | None) -> None:
        self._tokenizer, self._shaped, self._options = tokenizer, shaped, dict(options or {})
        self.__name__ = "chainproof_shaped" if shaped else "chainproof"  # For TRL's logs.

    def __call__(
        self,
        prompts: Sequence[_Prompt],
        completion_ids: Sequence[Sequence[int]],
        ground_truth: Sequence[str],
        **_: object,
    ) -> list[float]:
        return [
            compute_score("", self._reply(prompt, list(ids)), truth, shaped=self._shaped)
            for prompt, ids, truth in zip(prompts, completion_ids, ground_truth, strict=True)
        ]

    def _reply(self, prompt: _Prompt, ids: list[int]) -> str:
        tokenizer = self._tokenizer
        if not isinstance(prompt, str):
            prompt = tokenizer.apply_chat_template(
                prompt, add_generation_prompt=True, tokenize=False, **self._options
            )
        ends = (tokenizer.eos_token_id, tokenizer.pad_token_id)
        length = next((at for at, token in enumerate(ids) if token in ends), len(ids))
        text: str = tokenizer.decode(ids[:length], skip_special_tokens=False)
        return left_open(str(prompt)) + text
