package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/trial"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// How much the solver may do for one function: where a proof is what was asked for, and where it is one piece of evidence.
var (
	fullHelp  = prove.Help{Questions: prove.DefaultQuestions, Resources: prove.DefaultResources}
	quickHelp = prove.Help{Questions: 24, Resources: 500_000}
)

// solve asks the solver about a function that is not proved. It returns an input on which the sides differ, if it finds one.
func (q *inquiry) solve(ctx context.Context, proof *Proof, help prove.Help) ([]outcome.Input, error) {
	if len(q.Solver) == 0 {
		proof.LacksSolver = true
		return nil, nil
	}
	solver, err := smt.New(q.Solver)
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	replays := q.newReplayer()
	help.Solver = solver
	help.Differs = func(input outcome.Input) bool { return replays.differs(ctx, input) }
	result, err := cmp.Or(q.proofs.lenient, q.proofs.exact).Solve(ctx, proof.Function, help)
	switch {
	case err != nil || ctx.Err() != nil:
		return nil, cmp.Or(context.Cause(ctx), err)
	case result.Proved:
		*proof = Proof{Function: proof.Function, Verdict: IsProved, BySolver: true, Waived: q.proofs.lenient != nil}
	case result.Input != nil:
		return []outcome.Input{*result.Input}, nil
	default:
		proof.Reason = result.Reason
		return replays.endless, nil
	}
	return nil, nil
}

// askSolver adds to what trying has found. It reports whether that settles the function's evidence.
func (q *inquiry) askSolver(ctx context.Context, f *changes.Function, found *trial.Found, e *Evidence) (bool, error) {
	proof := q.proofs.byName[f.Name]
	if proof == nil || len(found.Differing) > 0 {
		return false, nil
	}
	inputs, err := q.solve(ctx, proof, quickHelp)
	switch {
	case err != nil:
		return true, err
	case proof.Verdict == IsProved:
		e.Ground = Proved
		return true, nil
	case len(inputs) > 0 && q.isProgramInput(inputs[0]):
		e.Ground = Differs
		_, err = q.show(ctx, inputs)
		return true, err
	}
	found.Differing = inputs
	return false, nil
}

// isProgramInput reports whether an input starts the program with a command line.
func (q *inquiry) isProgramInput(input outcome.Input) bool {
	if q.entry == nil || input.Entry != q.entry.Name {
		return false
	}
	isNoString := func(v outcome.Value) bool { return v.Type != mir.TypeString }
	for i, arg := range input.Args {
		if i == 0 && (arg.Type != mir.TypeArray || slices.ContainsFunc(arg.Contents.Items, isNoString)) || i > 0 && arg.Type != mir.TypeNull {
			return false
		}
	}
	return true
}

// decide gives a verdict to each function that is not proved yet, where proofs are all that is asked for.
func (q *inquiry) decide(ctx context.Context, changed []*changes.Function) error {
	open := 0
	for _, proof := range q.proofs.list {
		if proof.Verdict != IsProved {
			open++
		}
	}
	for i := range q.proofs.list {
		proof := &q.proofs.list[i]
		if proof.Verdict == IsProved {
			continue
		}
		err := q.decideOne(ctx, proof, changed, open == 1)
		if err != nil {
			return err
		}
	}
	q.proofs.settle(q.r)
	q.noteProofs(q.r)
	return nil
}

func (q *inquiry) decideOne(ctx context.Context, proof *Proof, changed []*changes.Function, isOnlyOne bool) error {
	for _, shown := range q.r.All() {
		if isOnlyOne && (shown.Find(Mismatch) != nil || shown.Find(Hang) != nil) {
			proof.refute(shown)
			return nil
		}
	}
	if q.closed && q.r.Input.IsZero() && q.r.agreed && proof.Function == q.entry.Name {
		*proof = Proof{Function: proof.Function, Verdict: IsProved, Reason: "it reads no input, and its only run is the same", Waived: q.r.Waived}
		return nil
	}
	if q.entry != nil && q.r.After.Function(proof.Function) == nil {
		return nil // nothing is left to compare it with
	}
	inputs, err := q.solve(ctx, proof, fullHelp)
	if err != nil || proof.Verdict == IsProved {
		return err
	}
	at := slices.IndexFunc(changed, func(f *changes.Function) bool { return f.Name == proof.Function })
	switch {
	case at < 0 || inputs != nil:
	case q.entry != nil && proof.Function == q.entry.Name && q.proofs.exact.EntryTakesAnything():
		inputs = q.search.Function(ctx, changed[at], trial.Plan{AnyTypes: true, Differences: 1}).Differing
	case changed[at].Code[changes.After] != nil:
		inputs = q.trial(ctx, changed[at]).Differing
	case q.entry == nil:
		inputs = []outcome.Input{{Entry: proof.Function}}
	}
	known := len(q.r.More)
	dismissed, err := q.confirmAny(ctx, inputs)
	switch {
	case len(q.r.More) > known:
		q.r.More[known] = q.pruned(ctx, q.r.More[known])
		proof.refute(q.r.More[known])
	case dismissed == nil || len(dismissed.Findings) == 0:
	case q.r.Given && !q.trusting:
		dismissed = q.pruned(ctx, dismissed)
		dismissed.Findings[0].Message += "\nThe program was not seen to make this call. If the optimizer reasons from the whole program, say --whole-program."
		q.r.More = append(q.r.More, dismissed)
		proof.refute(dismissed)
	default:
		proof.Reason += "; it differs on " + dismissed.Input.String() + ", but the program may never make that call"
	}
	return err
}

// pruned leaves a pair that differs on a call only the functions which that call can reach. Without the optimizer, that is all the shrinking there is.
func (q *inquiry) pruned(ctx context.Context, shown *Result) *Result {
	if !shown.Given || shown.Input.Entry == "" || shown.After.Function(shown.Input.Entry) == nil {
		return shown
	}
	var sides [2]*mir.Module
	for i, m := range [2]*mir.Module{shown.Before, shown.After} {
		callable := changes.Callable(m, m.Function(shown.Input.Entry))
		sides[i] = m.Clone()
		sides[i].Functions = slices.DeleteFunc(sides[i].Functions, func(f *mir.Function) bool { return !callable[f.Name] })
	}
	smaller, err := q.again(ctx, Case{Before: sides[0], After: sides[1], Input: shown.Input}, Equiv)
	if err != nil || len(smaller.Findings) == 0 || !outcome.Equivalent(&smaller.Actual, &shown.Actual) {
		return shown
	}
	return smaller
}

// confirmAny is confirm, but takes the program's own inputs as they are.
func (q *inquiry) confirmAny(ctx context.Context, inputs []outcome.Input) (dismissed *Result, err error) {
	if len(inputs) > 0 && q.isProgramInput(inputs[0]) {
		_, err = q.show(ctx, inputs)
		return nil, err
	}
	_, dismissed, err = q.confirm(ctx, inputs)
	return dismissed, err
}

func (p *Proof) refute(shown *Result) {
	*p = Proof{Function: p.Function, Verdict: IsRefuted, Reason: "it differs on " + cmp.Or(shown.Input.String(), "the program's own run")}
}
