package check

import (
	"context"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
)

// What a probe may spend on one program.
const probeSteps = 200_000

var probeHelp = prove.Help{Questions: 12, Resources: 200_000}

// stepsPerInstr is what it costs to look at a pair, before any proof.
const stepsPerInstr = 15

// Probe is for a program whose two sides ran alike. It spends the solver on the changed functions that do
// not prove, and adds to More what the optimizer gets wrong in a program that makes the call which it finds.
// It returns the work done, in the prover's steps, which are the same on any machine.
func (c *Checker) Probe(ctx context.Context, r *Result) (steps int64, err error) {
	if len(c.Solver) == 0 || c.Checks&Equiv == 0 || r.Source != nil || !r.agreed || !r.Changed || len(r.Findings) > 0 {
		return 0, nil
	}
	q := &inquiry{Checker: c, r: r, entry: c.programEntry(r), trusting: c.trusts(r), proofs: c.newProofs(r, prove.Options{Steps: probeSteps})}
	for _, name := range q.proofs.exact.Changed(ctx) {
		// An entry that reads no argument has just been given the only one that it can have.
		if err != nil || len(r.More) > 0 || q.entry != nil && name == q.entry.Name && !changes.ReadsParameters(r.Before, q.entry) {
			continue
		}
		proof := q.proofs.prove(ctx, name)
		if proof.Verdict != IsProved {
			err = q.probe(ctx, &proof)
		}
	}
	for _, shown := range r.More {
		if err == nil {
			err = c.dropOldFindings(ctx, shown)
		}
	}
	return stepsPerInstr*int64(r.Before.Size()) + q.proofs.exact.Work() + q.proofs.lenient.Work(), err
}

func (q *inquiry) probe(ctx context.Context, proof *Proof) error {
	inputs, err := q.solve(ctx, proof, probeHelp)
	if err == nil {
		_, err = q.confirmAny(ctx, inputs)
	}
	return err
}
