package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/trial"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// inquiry gathers the evidence on one result's changed functions.
type inquiry struct {
	*Checker
	r      *Result
	search *trial.Search
	proofs *proofs
	// entry is nil for a library, whose functions can be called with anything.
	entry *mir.Function
	// start is an input that the program itself can get.
	start outcome.Input
	// trusting is set if the optimizer may reason from the whole program, and closed if that has only the one run.
	trusting, closed bool
	callable         map[string]bool
	doubts           []string
	entryTries       int
	names            *namesInUse
}

// mostConfirmations bounds the further calls of the optimizer for one function.
const mostConfirmations = 6

// try gives each changed function its evidence. What it finds goes into More.
func (c *Checker) try(ctx context.Context, r *Result) error {
	q := &inquiry{Checker: c, r: r, entry: c.programEntry(r), trusting: c.trusts(r), proofs: &proofs{}}
	if c.Checks&Equiv != 0 {
		q.proofs = c.proveAll(ctx, r)
	}
	if r.Expected.End == outcome.Unavailable && c.Checks&Perf == 0 && !c.Subject.Traits().Runs {
		r.Inconclusive = "" // a library has nothing to run but its functions
	}
	changed := changes.Between(r.Before, r.After)
	q.search = trial.NewSearch(r.Before, r.After, changed, interp.Options{Setup: c.Setup()}, c.Waive)
	err := q.tryProgram(ctx, slices.DeleteFunc(slices.Clone(changed), q.proofs.covers))
	if err == nil && c.ProofsOnly {
		return q.decide(ctx, changed)
	}
	// A function that the optimizer added is run only through the others, so it comes last.
	for _, f := range changed {
		if err == nil && c.Checks&Equiv != 0 {
			err = q.tryFunction(ctx, f)
		}
	}
	if err == nil && c.Checks&Hot != 0 {
		err = q.tryHotCalls(ctx)
	}
	if c.Checks&Equiv != 0 {
		q.doubts = append(q.doubts, q.declarationDoubts(r)...)
		q.doubtEarlyTrap(changed)
		q.noteSuspects(changed)
	}
	q.proofs.settle(r)
	if len(q.doubts) > 1 {
		q.doubts[0] += fmt.Sprintf(" (and %d more)", len(q.doubts)-1)
	}
	if len(q.doubts) > 0 {
		r.Inconclusive = cmp.Or(r.Inconclusive, q.doubts[0])
	}
	return err
}

// tryProgram credits the program's run, and makes others if it reads any input.
func (q *inquiry) tryProgram(ctx context.Context, changed []*changes.Function) error {
	r := q.r
	if q.Checks&Equiv == 0 || !slices.ContainsFunc(changed, func(f *changes.Function) bool { return len(f.Sites) > 0 }) {
		return nil
	}
	if r.isOwnRun() {
		q.start = r.Input
	}
	if r.agreed || r.Waived {
		q.search.Credit(trial.ByProgram, [2]*interp.Profile{r.BeforeProfile, r.AfterProfile})
	}
	if q.entry == nil {
		return nil
	}
	q.search.Watch(ctx, r.Input)
	q.callable = changes.Callable(r.Before, q.entry)
	q.closed = q.hasOneRun()
	// An optimizer that reasons from the whole program may rely on the arguments that the user has fixed.
	hasFixedArgs := q.trusting && r.Input.Args != nil && cmp.Or(r.Input.Entry, q.entry.Name) == q.entry.Name
	if hasFixedArgs {
		q.start, q.closed = r.Input, !r.asks() && r.Expected.Conclusive()
	}
	if q.closed || hasFixedArgs || !r.agreed && !r.Waived {
		return nil
	}
	found := q.search.Program(ctx, q.entry, q.start, r.BeforeProfile.Steps)
	q.entryTries = found.Tries
	_, err := q.show(ctx, found.Differing)
	return err
}

// isOwnRun reports whether the program was started as it is by default.
func (r *Result) isOwnRun() bool { return r.Input.Entry == "" && r.Input.Args == nil }

// asks reports whether either side has read the environment, or the answer of an event.
func (r *Result) asks() bool {
	return r.BeforeProfile.Answered+r.AfterProfile.Answered+len(r.BeforeProfile.Variables)+len(r.AfterProfile.Variables) > 0
}

// hasOneRun reports whether a whole program reads no input, so that the run that was made is all that it can do.
func (q *inquiry) hasOneRun() bool {
	r := q.r
	afterEntry, _ := r.After.Entry(q.Entry)
	return q.entry != nil && afterEntry != nil && r.isOwnRun() && r.Expected.Conclusive() && !r.asks() &&
		!changes.ReadsParameters(r.Before, q.entry) && !changes.ReadsParameters(r.After, afterEntry)
}

// again checks a case for these checks alone, on the interpreter, and without trying.
func (q *inquiry) again(ctx context.Context, one Case, checks Checks) (*Result, error) {
	plain := *q.Checker
	plain.Subject, plain.Checks, plain.Try, plain.Engine, plain.Base = q.Subject.Optimizers(), checks, false, nil, nil
	r, err := plain.Of(ctx, one)
	if err == nil {
		r.Given = q.r.Given
	}
	return r, err
}

func (q *inquiry) on(input outcome.Input) Case {
	return Case{Before: q.r.Before, After: q.r.After, Input: input}
}

// show reports the first of the inputs on which the two sides really differ.
func (q *inquiry) show(ctx context.Context, inputs []outcome.Input) (bool, error) {
	for _, input := range inputs {
		shown, err := q.again(ctx, q.on(input), Equiv)
		switch {
		case err != nil:
			return false, err
		case len(shown.Findings) > 0:
			q.r.More = append(q.r.More, shown)
			return true, nil
		case shown.Inconclusive != "":
			q.doubts = append(q.doubts, fmt.Sprintf("on %s, %s", input, shown.Inconclusive))
		}
	}
	return false, nil
}

func (q *inquiry) tryFunction(ctx context.Context, f *changes.Function) (err error) {
	e := Evidence{Function: f.Name, Ground: Same, Changed: len(f.Sites)}
	before, after := f.Code[changes.Before], f.Code[changes.After]
	hasRun := func(side changes.Side, p *interp.Profile) bool {
		return f.Code[side] != nil && p.Functions[f.Position[side]].Entered()
	}
	byName := q.reachedByName(f)
	switch {
	case byName != "":
		e.Ground, q.doubts = Untested, append(q.doubts, byName)
	case q.proofs.covers(f):
		e.Ground = Proved
	case after == nil && q.entry == nil:
		e.Ground = Differs
		_, err = q.show(ctx, []outcome.Input{{Entry: f.Name}})
	case after == nil || before == nil && !slices.ContainsFunc(q.search.Reach(f), func(r trial.Reach) bool { return r != trial.Unreached }):
		e.Ground = Unreachable // any call of it is changed code too
	case len(f.Sites) == 0:
	case (q.r.Find(Mismatch) != nil || q.r.Find(Hang) != nil) && (hasRun(changes.Before, q.r.BeforeProfile) || hasRun(changes.After, q.r.AfterProfile)):
		e.Ground = Differs // the finding is about its code, or hides what that does
	default:
		err = q.weigh(ctx, f, &e)
	}
	q.r.Evidence = append(q.r.Evidence, e)
	return err
}

// trial tries a function in the way that suits its place in the program.
func (q *inquiry) trial(ctx context.Context, f *changes.Function) trial.Found {
	switch before := f.Code[changes.Before]; {
	case before == nil:
		return trial.Found{}
	case before == q.entry && before == q.r.Before.Main():
		if q.closed || !q.r.Expected.Conclusive() || !slices.Contains(q.search.Reach(f), trial.Unreached) {
			return trial.Found{Tries: q.entryTries}
		}
		found := q.search.Force(ctx, f, q.start, q.r.BeforeProfile.Steps)
		found.Tries, found.Differing = found.Tries+q.entryTries, nil
		return found
	case q.entry != nil && !q.r.Given:
		return q.search.Function(ctx, f, trial.Plan{AnyTypes: true, Differences: mostConfirmations})
	case q.entry != nil && q.trusting:
		return q.search.Function(ctx, f, trial.Plan{Differences: 2})
	}
	return q.search.Function(ctx, f, trial.Plan{AnyTypes: q.entry == nil, Differences: 1})
}

// weigh tries a function, and says what speaks for it.
func (q *inquiry) weigh(ctx context.Context, f *changes.Function, e *Evidence) error {
	found := q.trial(ctx, f)
	reach := q.search.Reach(f)
	e.Tries = found.Tries
	e.Unreached = len(slices.DeleteFunc(slices.Clone(reach), func(r trial.Reach) bool { return r != trial.Unreached }))
	settled, err := q.askSolver(ctx, f, &found, e)
	if settled {
		return err
	}
	shown, dismissed, err := q.confirm(ctx, found.Differing)
	// The program cannot get to code that its only run did not, or into a function that nothing calls.
	outOfReach := q.entry != nil && (q.closed || f.Code[changes.Before] != nil && !q.callable[f.Name])
	onlyRun := q.closed && (f.Name == q.entry.Name || f.Code[changes.Before] == nil)
	ranAll := slices.Min(reach) == trial.ByProgram
	doubt := ""
	switch {
	case err != nil || shown:
		e.Ground = Differs
	case dismissed != nil && q.r.Given && (!q.trusting || !outOfReach && !ranAll):
		e.Ground, doubt = Differs, q.otherArguments(dismissed)
	case len(f.Entries) > 0 && !onlyRun && (!outOfReach || !q.trusting):
		e.Ground, doubt = Untested, fmt.Sprintf("%s has changed, and no input was found on which that matters to %s", f.Entries[0], f.Name)
	case ranAll:
		e.Ground = Run
	case e.Unreached == 0 && found.Forced == "":
		e.Ground = Tried
	case onlyRun || outOfReach && (q.trusting || dismissed != nil):
		e.Ground = Unreachable
	default:
		at := f.Sites[max(slices.Index(reach, trial.Unreached), slices.Index(reach, slices.Min(reach)))]
		side := [...]string{changes.Before: "original", changes.After: "optimized module"}[at.Side]
		e.Ground, doubt = Untested, fmt.Sprintf("no input was found that gets through the changed code in the %s at %s", side, f.Place(at))
		if at.Answer != 0 {
			doubt = fmt.Sprintf("no input was found that gets each answer from the changed test or lookup in the %s at %s", side, f.Place(at))
		}
		if found.Forced != "" {
			doubt += "; " + found.Forced
		}
	}
	if doubt != "" {
		q.doubts = append(q.doubts, doubt)
	}
	return err
}

func (q *inquiry) otherArguments(shown *Result) string {
	difference := outcome.FirstDifference(&shown.Expected, &shown.Actual)
	text := fmt.Sprintf("on %s, the original %s and the optimized function %s, but the program was not seen to make that call",
		shown.Input, difference.Expected, difference.Actual)
	if q.trusting {
		return text + ", and other inputs of its own may"
	}
	return text + "; if the optimizer reasons from the whole program, say --whole-program"
}

// confirm finds out whether differences on other arguments are the optimizer's fault. In a library they are. In a
// whole program, it must also get a program wrong that makes the call. dismissed is one that was not confirmed.
func (q *inquiry) confirm(ctx context.Context, inputs []outcome.Input) (shown bool, dismissed *Result, err error) {
	if q.entry == nil {
		shown, err = q.show(ctx, inputs)
		return shown, nil, err
	}
	for _, input := range inputs {
		direct, err := q.again(ctx, q.on(input), Equiv)
		if err != nil {
			return false, nil, err
		}
		if direct.agreed || direct.Waived {
			continue
		}
		dismissed = cmp.Or(dismissed, direct)
		if q.r.Given {
			continue
		}
		caller, callerInput := trial.Caller(q.r.Before, q.entry.Name, input)
		called, err := q.again(ctx, Case{Before: caller, Input: callerInput}, Equiv)
		switch {
		case err != nil:
			return false, nil, err
		case len(called.Findings) > 0:
			called.Findings[0].Message += "\nThis program was made to call " + input.String() + "."
			q.r.More = append(q.r.More, called)
			return true, nil, nil
		case called.Inconclusive != "":
			q.doubts = append(q.doubts, fmt.Sprintf("in a program that calls %s, %s", input, called.Inconclusive))
		}
	}
	return false, dismissed, nil
}
