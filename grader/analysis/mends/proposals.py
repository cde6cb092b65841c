"""Which edits are worth a run for each kind of mistake, and in which order."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader.analysis.mends.edits import Edit, Quote
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.proposers import (
    columns,
    drawings,
    errors,
    formulas,
    imports,
    operators,
    rows,
    settings,
    slips,
    unused,
    variables,
)
from grader.analysis.mends.statements import syntax_tree

Proposer = Callable[[Mistake], Iterator[Edit]]
FOLLOWS_A_FAILURE = ("blocked", "stopped")
"""The variants of a finding that is mended by mending the failure behind it."""
_MOST_EDITS = 300
"""Of one kind. Each is parsed, which takes time in a long cell."""


class Proposal(NamedTuple):
    quote: Quote
    reason: str
    """The id of the message that says why it helps. Each proposer has one, in `mends.ftl`."""


_UNUSED_WORK: list[Proposer] = [
    unused.keep_the_result,
    variables.retype_the_name,
    variables.use_the_new_variable,
    variables.give_it_the_old_name,
]
"""Work that has no effect shows what the student meant, whatever went wrong for want of it."""
_SLIPS: list[Proposer] = [
    slips.add_to_the_count,
    slips.start_the_count_once,
    slips.raise_to_the_power,
    slips.bracket_the_sum,
    slips.square_each_term,
    slips.subtract_the_targets,
    slips.cover_every_row,
    slips.turn_the_axis,
    slips.take_the_nearest,
    slips.divide_alike,
    slips.compare_each_value,
    unused.return_the_result,
]
_OF_A_MISSING_MODEL: list[Proposer] = [
    unused.call_the_function,
    *_UNUSED_WORK,
    unused.fit_again,
    unused.compute_again,
    columns.pick_the_required_columns,
    variables.use_another_variable,
]
PROPOSERS: dict[str, list[Proposer]] = {
    "no-model": _OF_A_MISSING_MODEL,
    "no-tree": _OF_A_MISSING_MODEL,
    "by-hand": [*_SLIPS, operators.call_the_alike_function],
    "metric-unchecked": [formulas.read_the_matrix_in_order, formulas.rank_by_probability, *_SLIPS],
    "result-repeated": [variables.use_the_new_variable, unused.compute_again],
    "feature-unclear": [columns.spell_the_levels],
    "wrong-estimator": [settings.make_it_a_classifier],
    "regression-tree": [settings.make_it_a_classifier],
    "wrong-settings": [settings.set_as_required, slips.cover_every_row, slips.raise_to_the_power, *_UNUSED_WORK],
    "trivial-model": [settings.lift_the_limit, *_UNUSED_WORK, rows.resize_the_split, columns.spell_the_levels],
    "wrong-target": [
        *_UNUSED_WORK, columns.predict_the_target, variables.exchange_the_arguments, variables.exchange_the_results,
        variables.use_another_variable,
    ],
    "target-leak": [*_UNUSED_WORK, columns.leave_out_the_column],
    "identifier-feature": [*_UNUSED_WORK, columns.leave_out_the_column],
    "missing-feature": [
        slips.leave_out_the_repeat, slips.compare_each_value, *_UNUSED_WORK, columns.spell_the_levels,
        columns.take_in_the_column,
    ],
    "wrong-features": [*_UNUSED_WORK, columns.name_the_columns_in_order, columns.pick_the_required_columns],
    "data-altered": [columns.retype_the_value, columns.spell_the_levels, rows.leave_out_a_step],
    "labels-misaligned": [
        rows.split_both_alike, rows.shuffle_both_alike, rows.reorder_the_split, *_UNUSED_WORK,
        variables.use_another_variable, rows.leave_out_a_step,
    ],
    "too-few-rows": [
        rows.reorder_the_split, rows.leave_out_a_step, rows.use_the_other_part, rows.resize_the_split, *_UNUSED_WORK,
    ],
    "wrong-split": [
        settings.set_as_required, rows.reorder_the_split, *_UNUSED_WORK, rows.resize_the_split, rows.use_the_other_part,
        rows.move_the_cut,
    ],
    "test-rows-seen": [
        rows.fit_after_the_split, rows.use_the_other_part, rows.move_the_cut, *_UNUSED_WORK,
        variables.exchange_the_labels, variables.exchange_the_results,
    ],
    "prepared-differently": [
        *_UNUSED_WORK, rows.prepare_alike, columns.code_the_levels_alike, columns.order_the_columns_alike,
        variables.use_another_variable,
    ],
    "wrong-class-names": [drawings.name_the_classes, columns.code_the_levels_alike],
    "wrong-feature-names": [drawings.name_the_features, *_UNUSED_WORK],
    "importance-names": [drawings.name_the_importances],
    "no-figure": [unused.show_the_drawing, unused.call_the_function, variables.use_the_idle_variable],
    "wrong-figure": [
        drawings.draw_the_fitted_model, formulas.take_the_root, drawings.span_the_data, *_UNUSED_WORK, unused.fit_again,
        unused.compute_again, drawings.colour_by_cluster, drawings.draw_in_the_same_unit, operators.turn_a_sign,
        variables.exchange_the_results, operators.add_in_place_of_subtracting, variables.exchange_the_arguments,
        *_SLIPS, variables.use_another_variable,
    ],
    "metric-arguments-swapped": [variables.exchange_all_arguments, variables.exchange_the_arguments],
    "metric-wrong": [
        formulas.read_the_matrix_in_order, formulas.follow_the_definition, *_SLIPS, formulas.leave_out_the_root,
        formulas.take_the_root, formulas.call_the_named_metric, operators.count_the_right_answers,
        variables.compare_with_the_labels, *_UNUSED_WORK, unused.compute_again, formulas.exchange_the_errors,
        formulas.exchange_the_formulas, formulas.divide_by_the_rows, formulas.flatten_one_side,
        variables.exchange_the_labels, variables.return_them_in_order, rows.use_the_other_part, operators.turn_a_sign,
        operators.add_in_place_of_subtracting, variables.use_another_variable,
    ],
    "percent-sign": [formulas.give_it_in_per_cent],
    "handout-labels": [formulas.read_the_matrix_in_order, formulas.exchange_the_errors],
    "metric-missing": [unused.call_the_function, *_UNUSED_WORK],
    "wrong-method": [*_UNUSED_WORK, variables.use_another_variable],
    "wrong-result": [
        *_SLIPS, *_UNUSED_WORK, unused.compute_again, operators.turn_the_objective, operators.pick_the_other_end,
        operators.call_the_alike_function, operators.turn_the_update, columns.spell_the_levels,
        variables.use_another_variable,
    ],
    "not-converged": [
        settings.take_the_assignments_numbers, *_SLIPS, *_UNUSED_WORK, operators.sum_in_place_of_the_mean,
        operators.turn_the_update,
    ],
    "diverged": [
        settings.take_the_assignments_numbers, operators.turn_the_update, *_SLIPS, *_UNUSED_WORK,
        columns.spell_the_levels,
    ],
    "submission-file": [formulas.leave_out_the_index],
    # An answer's mend takes nothing from the solution, so that it cannot give the answer away.
    "answer-wrong": [
        formulas.leave_out_the_index, formulas.take_the_root, formulas.leave_out_the_root, formulas.rank_by_probability,
        *_UNUSED_WORK, *_SLIPS, rows.prepare_alike, rows.use_the_other_part, operators.move_the_range,
    ],
    "answer-missing": [unused.call_the_function, unused.add_the_brackets],
    "cell-error": [
        errors.retype_in_half_width, errors.correct_the_syntax, errors.rename_the_variable, slips.leave_out_the_repeat,
        imports.add_the_import, errors.correct_the_spelling, errors.correct_the_call, errors.correct_the_setting,
        drawings.draw_the_fitted_model, unused.keep_the_object, unused.add_the_brackets, unused.return_the_result,
        rows.reorder_the_split, *_UNUSED_WORK, columns.spell_the_levels, errors.prepare_it_like_the_others,
        errors.make_the_column_there_too, variables.use_the_idle_variable, errors.give_it_rows, slips.turn_the_axis,
        slips.raise_to_the_power, errors.make_it_an_array, errors.take_its_values, formulas.predict_the_classes,
        errors.code_the_words, unused.compute_again, columns.order_the_columns_alike, drawings.name_the_features,
        rows.use_the_other_part, rows.leave_out_a_step, variables.exchange_the_arguments,
        variables.use_another_variable,
    ],
}  # fmt: skip


def reason_of(proposer: Proposer) -> str:
    return f"mend-{proposer.__name__.replace('_', '-')}"


def proposals(mistake: Mistake) -> Iterator[Proposal]:
    """Each once, and only those that leave the cell valid Python."""
    seen = set()
    if mistake.found.variant in FOLLOWS_A_FAILURE:
        return
    for proposer in PROPOSERS.get(mistake.found.code, []):
        for edit in (one for one in itertools.islice(proposer(mistake), _MOST_EDITS) if one.cell):
            source = mistake.run.notebook.cell(edit.cell or 0).source
            if (quote := edit.quoted(source)) and quote not in seen:
                seen.add(quote)
                if syntax_tree(source.replace(quote.old, quote.new, 1)):
                    yield Proposal(quote, reason_of(proposer))
