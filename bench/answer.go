package bench

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// answer is what a process shows of a run.
type answer struct {
	output   string
	exitCode int
}

func answerOf(run *outcome.Outcome) answer { return answer{string(run.Output), run.ExitCode()} }

// parseAnswer reads the form that a Case holds.
func parseAnswer(text string) (answer, error) {
	const mark = "exit="
	at := strings.LastIndex(text, mark)
	if at < 0 {
		return answer{}, fmt.Errorf("the answer %.200q does not end with a line exit=N", text)
	}
	exitCode, err := strconv.Atoi(strings.TrimSpace(text[at+len(mark):]))
	return answer{text[:at], exitCode}, err
}

// String is the form that a Case holds.
func (a answer) String() string { return fmt.Sprintf("%sexit=%d\n", a.output, a.exitCode) }

// differenceFrom says where an answer first parts from the right one.
func (a answer) differenceFrom(right answer) outcome.Difference {
	asRun := func(a answer) *outcome.Outcome {
		return &outcome.Outcome{Output: []byte(a.output), End: outcome.Exited, Detail: fmt.Sprintf("exit status %d", a.exitCode)}
	}
	difference := outcome.FirstDifference(asRun(right), asRun(a))
	if difference.Actual == difference.Expected && len(a.output) < len(right.output) {
		difference.Actual += ", with no line end"
	}
	return difference
}

// twinAgrees reports whether a twin's answer is that of a run. As C cannot return
// a large number from main, the twin may print what the program returns.
func twinAgrees(twin answer, run *outcome.Outcome) bool {
	if twin == answerOf(run) {
		return true
	}
	printed := fmt.Sprintf("%s%s\n", run.Output, run.Value)
	return run.End == outcome.Returned && twin.output == printed && (twin.exitCode == 0 || twin.exitCode == run.ExitCode())
}

// settleAnswer finds the answer that every run must give, and holds the twin to it.
func (t *trial) settleAnswer(ctx context.Context, twinAnswer answer) (err error) {
	if t.Answer != "" {
		t.witness = "the stored answer"
		t.right, err = parseAnswer(t.Answer)
		if err == nil && t.Twin != nil && twinAnswer != t.right {
			return Inconclusive{fmt.Errorf("the twin differs from the right answer %s", twinAnswer.differenceFrom(t.right))}
		}
		return err
	}
	run, err := t.rightRun(ctx, twinAnswer)
	if err != nil {
		return err
	}
	t.right, t.rightOutcome = answerOf(run), run
	t.Answer = t.right.String()
	switch {
	case t.Twin != nil && !twinAgrees(twinAnswer, run):
		return t.disagreement(twinAnswer, run)
	case run.End == outcome.Trapped && (t.Twin == nil || t.Tool != nil):
		return fmt.Errorf("there is nothing to time, as the program %s", run.Ending())
	case t.Tool != nil && len(run.Output) == 0 && run.ExitCode() <= 1:
		return Inconclusive{fmt.Errorf("the program prints nothing and exits with %d, as would a command that never ran it; have it print its result", run.ExitCode())}
	}
	return nil
}

const (
	byReference = "the reference interpreter"
	byNative    = "the unoptimized native code"
)

// rightRun runs the unoptimized program. The reference interpreter is slow, so it is not asked if a twin confirms the native code.
func (t *trial) rightRun(ctx context.Context, twinAnswer answer) (*outcome.Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, max(t.patience, longestRun))
	defer cancel()
	fast := inWasm(t.Module).run(limited).Outcome
	if t.Twin != nil && fast.Conclusive() && twinAgrees(twinAnswer, &fast) {
		t.witness = "the twin"
		return &fast, nil
	}
	limits := runLimits()
	limits.Steps = check.DefaultLimits.Steps
	reference, _ := interp.Run(ctx, t.Module, interp.Options{Setup: outcome.Setup{Limits: limits}})
	switch {
	case reference.Conclusive():
		t.witness = byReference
		return &reference, nil
	case fast.Conclusive():
		t.witness = byNative
		return &fast, nil
	}
	return nil, Inconclusive{errors.New("the program " + reference.Ending())}
}

func (t *trial) disagreement(twinAnswer answer, run *outcome.Outcome) error {
	sides := fmt.Sprintf("the twin differs from the program, which %s, %s", run.Ending(), twinAnswer.differenceFrom(t.right))
	const advice = "without a twin, bench compares optimized with unoptimized"
	if t.witness == byNative {
		return Inconclusive{fmt.Errorf("%s\nThe reference interpreter does not finish the program, so it supports neither; %s", sides, advice)}
	}
	return fmt.Errorf("%s\nThe reference interpreter supports the program, so the twin does something else; %s", sides, advice)
}
