package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/report"
)

// Tally counts what became of a source's programs.
type Tally struct {
	report.Tally
	// Failing counts the programs with a finding that nothing excuses.
	Failing int
	// Unreadable holds an error for each file that could not be read.
	Unreadable []error

	refused    report.Refusal // of the user's files
	sampled    bool           // whether a refusal has been looked for
	uncompared int            // the programs for which the optimizer gave nothing to run
	unlisted   int            // the inconclusive programs that Reasons leaves out
}

// mostReasons bounds the list of generated programs that were inconclusive.
const mostReasons = 5

// mostSkipped is the percentage of programs that a compiler may decline.
const mostSkipped = 20

// add counts a program, and gives it its verdict.
func (t *Tally) add(checked *Checked, fate fate) {
	if fate.unchecked {
		t.Unchecked++
		checked.Verdict = report.Inconclusive
		return
	}
	t.Programs++
	if checked.Err != nil {
		t.Unreadable = append(t.Unreadable, checked.Err)
		t.Reasons = append(t.Reasons, checked.Err.Error())
		checked.Verdict = report.Inconclusive
		return
	}
	skipped := checked.Results[0].Skipped
	if skipped != "" {
		t.Skipped.Add(skipped, 1)
		checked.Verdict = report.Inconclusive
		return
	}
	var waived, uncompared bool
	var doubt string
	for _, r := range checked.Results {
		waived = waived || r.Waived
		uncompared = uncompared || !r.Compared && !r.Discarded
		fate.excused = fate.excused || slices.ContainsFunc(r.All(), func(r *check.Result) bool { return r.Excused })
		if !r.Discarded {
			doubt = cmp.Or(doubt, r.Inconclusive)
		}
		if r.Excused && !r.Compared && checked.Path != "" {
			doubt = "neither the optimizer nor its base gave a valid module"
		}
	}
	if uncompared && checked.Path == "" {
		t.uncompared++
	}
	t.Evidence.Count(checked.Results[0])
	checked.Verdict = report.Pass
	if doubt != "" {
		checked.Verdict = report.Inconclusive
		t.doubt(checked, doubt)
	}
	switch {
	case checked.Results[0].Discarded:
		t.Discarded++
	case fate.failing:
		t.Failing++
		t.countRefusal(checked)
		checked.Verdict = report.Fail
	case fate.excused:
		t.Excused++
	case waived:
		t.Waived++
	}
}

func (t *Tally) countRefusal(checked *Checked) {
	f := checked.Results[0].Refused()
	if f == nil || checked.Path == "" {
		return
	}
	t.refused.Refused++
	t.refused.By, t.refused.Message = f.Refuser(), cmp.Or(t.refused.Message, f.Refusal)
}

func (t *Tally) lookForRefusal(ctx context.Context, batch Batch, checked *Checked) {
	if t.sampled || batch.FindRefusal == nil || len(checked.Results) == 0 || checked.Results[0].Refused() == nil {
		return
	}
	t.sampled, t.Refusal = true, batch.FindRefusal(ctx)
}

func (t *Tally) doubt(checked *Checked, reason string) {
	if checked.Index != nil && len(t.Reasons) >= mostReasons {
		t.unlisted++
		return
	}
	t.Reasons = append(t.Reasons, checked.Name+": "+reason)
}

func (t *Tally) conclude(ctx context.Context, findings int) {
	const fewestSampled = 4
	if t.Programs >= fewestSampled && 2*t.refused.Refused > t.Programs {
		t.refused.Sample, t.refused.OfFiles = t.Programs, true
		t.Refusal = &t.refused
	}
	reason := ""
	switch {
	case ctx.Err() != nil:
		reason = fmt.Sprintf("stopped after %s: %v", report.Count(t.Programs, "program"), context.Cause(ctx))
	case t.Refusal != nil:
		reason = t.Refusal.String()
	case t.Programs == 0:
		reason = "no program was checked"
	case 100*t.Discarded > t.Programs:
		reason = fmt.Sprintf("%d of %d programs were discarded, which is more than 1%%", t.Discarded, t.Programs)
	case 100*t.Skipped.Total() > mostSkipped*t.Programs && (t.Skipped.Total() > 3 || t.Skipped.Total() == t.Programs):
		reason = fmt.Sprintf("the compiler declined %d of %d programs, which is more than %d%%", t.Skipped.Total(), t.Programs, mostSkipped)
	case 2*t.uncompared > t.Programs && findings == 0:
		reason = fmt.Sprintf("the optimizer gave no valid module for %d of %d programs; that is excused, but leaves too little checked", t.uncompared, t.Programs)
	case t.unlisted > 0:
		reason = fmt.Sprintf("and %d more", t.unlisted)
	default:
		return
	}
	t.Reasons = append(t.Reasons, reason)
}

// BadInput returns what is wrong with the files that could not be read, or nil.
func (t *Tally) BadInput() error { return errors.Join(t.Unreadable...) }
