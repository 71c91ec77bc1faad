package pipeline

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/constructs"
)

// lesson is what one shrunk source program taught: a combination of constructs, and the symptom that it leads to.
type lesson struct {
	constructs.Combination
	symptom symptom
	finding *corpus.Finding
	backoff
}

// Combinations lists those that a compiler is known to get wrong.
func (t *Triage) Combinations() []constructs.Combination {
	var all []constructs.Combination
	for _, l := range t.lessons {
		if !l.IsEmpty() {
			all = append(all, l.Combination)
		}
	}
	return all
}

// fileSource is file for the failure of a compiler. One that has the symptom and all
// the constructs of an earlier finding counts towards that, and is shrunk ever more rarely.
func (t *Triage) fileSource(ctx context.Context, failure Failure, program Program) *corpus.Finding {
	if t.NoFold {
		return t.list(ctx, failure, failure.Finding(ctx), program)
	}
	shown := lesson{symptom: failure.symptom(ctx)}
	suspect := t.explaining(shown.symptom, constructs.Of(failure.Result.Source.Whole()))
	if suspect != nil && (t.NoShrink || failure.found().Runaway || !suspect.due(1)) {
		return suspect.finding
	}
	if !t.NoShrink {
		failure = failure.ShrinkSource(ctx, t.Jobs, nil)
		shown.Combination = constructs.Of(failure.Result.Source.Whole())
	}
	old := t.explaining(shown.symptom, shown.Combination)
	if suspect != nil {
		suspect.shrunk(old == nil)
	}
	if old != nil {
		return old.finding
	}
	finding := failure.Finding(ctx)
	at := slices.IndexFunc(t.lessons, func(l *lesson) bool { return l.isOneBugWith(&shown, finding) })
	if at >= 0 {
		shown.finding = t.lessons[at].finding
	} else {
		shown.finding = t.list(ctx, failure, finding, program)
	}
	t.lessons = append(t.lessons, &shown)
	return shown.finding
}

// explaining returns the first lesson that a program with these constructs could be a case of, or nil.
func (t *Triage) explaining(shown symptom, present constructs.Combination) *lesson {
	for _, l := range t.lessons {
		if l.symptom == shown && present.Contains(l.Combination) {
			return l
		}
	}
	return nil
}

// isOneBugWith reports whether a new lesson is a plainer case of l, or has a message that names the same bug.
func (l *lesson) isOneBugWith(other *lesson, finding *corpus.Finding) bool {
	if l.symptom != other.symptom {
		return false
	}
	if finding.Waivable != nil || l.finding.Waivable != nil {
		return finding.Cause == l.finding.Cause
	}
	return l.Contains(other.Combination) || finding.Kind == check.Crash
}
