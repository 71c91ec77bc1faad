package bench

import (
	"context"
	"errors"
	"fmt"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

func answerOf(output []byte, exitCode int) string {
	return fmt.Sprintf("%sexit=%d\n", output, exitCode)
}

// twinAgrees reports whether a twin's answer is that of a run. As C cannot return
// a large number from main, the twin may print what the program returns.
func twinAgrees(answer string, run *outcome.Outcome) bool {
	if answer == answerOf(run.Output, run.ExitCode()) {
		return true
	}
	printed := fmt.Appendf(nil, "%s%s\n", run.Output, run.Value)
	return run.End == outcome.Returned && (answer == answerOf(printed, 0) || answer == answerOf(printed, run.ExitCode()))
}

// settleAnswer finds the answer that every run must give, and holds the twin to it.
func (t *trial) settleAnswer(ctx context.Context, twinAnswer string) error {
	if t.Answer != "" {
		t.witness = "the right one"
		if t.Twin != nil && twinAnswer != t.Answer {
			return Inconclusive{fmt.Errorf("the twin answers %.200q, not %.200q", twinAnswer, t.Answer)}
		}
		return nil
	}
	run, err := t.rightRun(ctx, twinAnswer)
	if err != nil {
		return err
	}
	t.Answer = answerOf(run.Output, run.ExitCode())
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
	byReference = "the reference interpreter's"
	byNative    = "that of the unoptimized native code"
)

// rightRun runs the unoptimized program. The reference interpreter is slow, so it is not asked if a twin confirms the native code.
func (t *trial) rightRun(ctx context.Context, twinAnswer string) (*outcome.Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, max(t.patience, longestRun))
	defer cancel()
	fast := inWasm(t.Module).run(limited).Outcome
	if t.Twin != nil && fast.Conclusive() && twinAgrees(twinAnswer, &fast) {
		t.witness = "the one that the twin confirms"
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

func (t *trial) disagreement(twinAnswer string, run *outcome.Outcome) error {
	sides := fmt.Sprintf("the twin answers %.200q, and the program %.200q (it %s)", twinAnswer, t.Answer, run.Ending())
	const advice = "without a twin, bench compares optimized with unoptimized"
	if t.witness == byNative {
		return Inconclusive{fmt.Errorf("%s. The reference interpreter does not finish the program, so it supports neither; %s", sides, advice)}
	}
	return fmt.Errorf("%s. The reference interpreter supports the program, so the twin does something else; %s", sides, advice)
}
