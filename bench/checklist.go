package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/report"
)

// The checklist is what a fix to CollectionsHot set out to show: that the hot calls
// become helper calls, that matmul meets a tier, and that the other cases are no slower.

// heldToTier lists the cases that must meet a tier.
var heldToTier = []string{"matmul", "matmul_phi_chain"}

// tick adds a line on this case to the checklist, if there is one.
func (t *trial) tick(what string, passed bool, detail string) {
	if !t.Checklist {
		return
	}
	item := report.Item{What: t.Name + ": " + what, Verdict: report.Fail, Detail: detail}
	if passed {
		item.Verdict = report.Pass
	}
	t.result.Checklist = append(t.result.Checklist, item)
}

// countCalls makes the hot check, at a size that the interpreter can run.
func (t *trial) countCalls(ctx context.Context) error {
	checker := check.Checker{
		Subject: check.Subject{check.Optimizing(t.Optimizer, check.Traits{})},
		Checks:  check.Equiv | check.Hot, Limits: check.DefaultLimits,
	}
	small, err := t.Cases([]string{t.Name}, SmallSize)
	if err != nil {
		return err
	}
	r, err := checker.One(ctx, small[0].Module)
	if err != nil {
		return err
	}
	worst := r.Worst()
	if worst != nil && worst.Kind != check.Missed {
		return &fault{kind: worst.Kind, message: "at its small size, " + worst.Message}
	}
	if r.Inconclusive != "" {
		return Inconclusive{errors.New(r.Inconclusive)}
	}
	t.calls = report.FileOf(t.Name, r, checker.Checks)
	if worst != nil {
		finding := t.report(&fault{kind: check.Missed, message: worst.Message})
		finding.Before, finding.After, finding.Sites = r.Before, r.After, worst.Sites
	}
	t.tick("hot calls rewritten", worst == nil, fmt.Sprintf("%d of %d generic calls are left", t.calls.After.Generic.InCode, t.calls.Before.Generic.InCode))
	return nil
}

// unoptimizedRow is the row that the unoptimized program made in the same rounds.
func unoptimizedRow(row Row) Row {
	row.Samples = row.Unoptimized
	summarize(&row)
	return row
}

func (t *trial) checklistComplaint(row Row) string {
	if slices.Contains(heldToTier, t.Name) {
		if row.Tier == 0 {
			return "which meets no tier"
		}
		return ""
	}
	plain := unoptimizedRow(row)
	if slower(row, plain) {
		return fmt.Sprintf("where the unoptimized program takes %.0f%%", plain.Percent)
	}
	return ""
}

func (t *trial) tickSpeed(row Row, complaint string) {
	if !t.Checklist {
		return
	}
	what, detail := "no regression", fmt.Sprintf("where the unoptimized program takes %.0f%%", unoptimizedRow(row).Percent)
	if slices.Contains(heldToTier, t.Name) {
		what, detail = "meets a tier", fmt.Sprintf("which meets %.0f%%", row.Tier)
	}
	if complaint != "" {
		detail = complaint
	}
	if row.Size > 0 {
		what += fmt.Sprintf(" at size %d", row.Size)
	}
	t.tick(what+" under "+row.How(), complaint == "", fmt.Sprintf("%.0f%% of C, %s", row.Percent, detail))
}
