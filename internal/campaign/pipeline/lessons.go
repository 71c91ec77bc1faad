package pipeline

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
)

// Lesson is what one shrunk source program taught: a combination of constructs, and how surely it leads to a failure.
type Lesson struct {
	constructs.Combination
	// failed counts the failures that were put down to it, and passed the programs that have it and were compiled right.
	failed, passed int

	symptom symptom
	finding *corpus.Finding
	// repeats counts the failures that shrank to it, and unshrunk those that it has taken since the last.
	repeats, unshrunk int
}

// FailureRate is the share of the programs with the combination that fail.
func (l *Lesson) FailureRate() float64 { return float64(l.failed) / float64(l.failed+l.passed) }

// isSure reports whether the combination is enough to explain a failure. One as broad as
// "a loop in a loop" is not: the bug needs more than constructs say, and other bugs hide under it.
func (l *Lesson) isSure() bool { return l.FailureRate() >= 0.2 }

// isDue reports whether to shrink one more of the failures that look like this one.
func (l *Lesson) isDue() bool {
	l.unshrunk++
	if l.isSure() {
		return l.unshrunk > min(l.repeats*l.repeats, 30)
	}
	return l.unshrunk > min(l.repeats/3, 5)
}

// Lessons lists those so far, but for any that all programs would fit.
func (t *Triage) Lessons() []Lesson {
	var all []Lesson
	for _, l := range t.lessons {
		if !l.IsEmpty() {
			all = append(all, *l)
		}
	}
	return all
}

// notePass counts a program that the compiler got right against the lessons that it fits.
func (t *Triage) notePass(r *check.Result) {
	const mostKept = 4000
	if r.Source == nil || r.Skipped != "" || len(r.Findings) > 0 || r.Excused || t.NoShrink {
		return
	}
	present := constructs.Of(r.Source.Whole())
	for _, l := range t.lessons {
		if present.Contains(l.Combination) {
			l.passed++
		}
	}
	if len(t.passes) < mostKept {
		t.passes = append(t.passes, present)
	}
}

// fileSource is file for the failure of a compiler. One that has the symptom and the
// constructs of an earlier finding counts towards that, and is shrunk only now and then.
func (t *Triage) fileSource(ctx context.Context, failure Failure, program Program) *corpus.Finding {
	if t.NoFold {
		return t.list(ctx, failure, failure.Finding(ctx), program)
	}
	shown := &Lesson{symptom: failure.symptom(ctx), failed: 1}
	suspect := t.likeliest(shown.symptom, constructs.Of(failure.Result.Source.Whole()))
	if suspect != nil && (t.NoShrink || failure.found().Runaway || !suspect.isDue()) {
		suspect.failed++
		return suspect.finding
	}
	if suspect != nil {
		suspect.unshrunk = 0
	}
	if !t.NoShrink {
		failure = failure.ShrinkSource(ctx, t.Jobs, nil)
		shown.Combination = constructs.Of(failure.Result.Source.Whole())
	}
	at := slices.IndexFunc(t.lessons, shown.repeatsThe)
	if at >= 0 {
		t.lessons[at].failed++
		t.lessons[at].repeats++
		return t.lessons[at].finding
	}
	return t.learn(ctx, shown, failure, program)
}

// likeliest returns the lesson that best explains a failure of a program with these constructs, or nil.
func (t *Triage) likeliest(shown symptom, present constructs.Combination) *Lesson {
	var best *Lesson
	for _, l := range t.lessons {
		if l.symptom == shown && present.Contains(l.Combination) && (best == nil || l.FailureRate() > best.FailureRate()) {
			best = l
		}
	}
	return best
}

func (l *Lesson) repeatsThe(old *Lesson) bool {
	return l.symptom == old.symptom && l.isCaseOf(old) && (old.isSure() || old.Contains(l.Combination))
}

// isCaseOf reports whether l has all that a broader lesson has, and no other kind of exit.
func (l *Lesson) isCaseOf(broader *Lesson) bool {
	return l.Contains(broader.Combination) && l.HasExitsOf(broader.Combination)
}

// learn adds a lesson, and a finding unless it is of an old one's bug.
func (t *Triage) learn(ctx context.Context, l *Lesson, failure Failure, program Program) *corpus.Finding {
	for _, passed := range t.passes {
		if passed.Contains(l.Combination) {
			l.passed++
		}
	}
	finding := failure.Finding(ctx)
	at := slices.IndexFunc(t.lessons, func(old *Lesson) bool { return l.isOneBugWith(old, finding, failure.found().Telling) })
	if at >= 0 {
		l.finding = t.lessons[at].finding
	} else {
		l.finding = t.list(ctx, failure, finding, program)
	}
	t.lessons = append(t.lessons, l)
	return l.finding
}

// isOneBugWith reports whether l differs little from an old lesson, or has a message that names the same bug.
func (l *Lesson) isOneBugWith(old *Lesson, finding *corpus.Finding, telling bool) bool {
	switch {
	case finding.Waivable != nil || old.finding.Waivable != nil:
		return finding.Cause == old.finding.Cause
	case l.symptom != old.symptom:
		return false
	}
	return telling || l.isSure() && old.isCaseOf(l) || l.Resembles(old.Combination)
}
