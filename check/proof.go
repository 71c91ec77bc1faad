package check

import (
	"cmp"
	"context"
	"os/exec"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/mir"
)

// ProofVerdict is the prover's answer for a function.
type ProofVerdict string

// The verdicts.
const (
	IsProved  ProofVerdict = "proved"
	IsRefuted ProofVerdict = "refuted" // the two sides were run on an input, and differ
	IsUnknown ProofVerdict = "unknown"
)

// Proof is what the prover made of one changed function.
type Proof struct {
	Function string       `json:"name"`
	Verdict  ProofVerdict `json:"verdict"`
	// Reason names the instruction and the fact that was lacking, or the input that refutes; or it says that a run is the proof.
	Reason   string `json:"reason,omitempty"`
	BySolver bool   `json:"by_solver,omitempty"`
	// Waived is set if it is proved only with the waived differences allowed.
	Waived bool `json:"waived,omitempty"`
	// LacksSolver is set if it is unknown, and there was no solver to ask.
	LacksSolver bool `json:"lacks_solver,omitempty"`
}

// DefaultSolver returns the command of Z3, or nil if that is not installed.
func DefaultSolver() []string {
	_, err := exec.LookPath("z3")
	if err != nil {
		return nil
	}
	return []string{"z3"}
}

// proofs is the prover's work on one result.
type proofs struct {
	// exact is asked first, and then lenient, which is nil without waivers.
	exact, lenient *prove.Prover
	list           []Proof
	byName         map[string]*Proof
	all            bool // every changed function is proved
}

// programEntry returns the function in which the whole program starts, or nil for a library.
func (c *Checker) programEntry(r *Result) *mir.Function {
	if r.Before.Main() == nil && (c.Entry == "" || !c.trusts(r)) {
		return nil
	}
	entry, _ := r.Before.Entry(c.Entry) // the reader has seen to it
	return entry
}

// trusts reports whether the optimizer may reason from the whole program.
func (c *Checker) trusts(r *Result) bool {
	return c.WholeProgram || !r.Given && c.Subject.Traits().WholeProgram
}

func (c *Checker) newProofs(r *Result, options prove.Options) *proofs {
	entry := c.programEntry(r)
	if entry != nil && (c.Entry != "" || r.Input.Args != nil) { // and so its arguments need not be a command line
		options.Entry = entry.Name
	}
	p := &proofs{exact: prove.New(r.Before, r.After, options), byName: map[string]*Proof{}}
	if c.Waive != 0 {
		options.Waive = c.Waive
		p.lenient = prove.New(r.Before, r.After, options)
	}
	return p
}

// proveAll does what needs no solver, once for each result.
func (c *Checker) proveAll(ctx context.Context, r *Result) *proofs {
	if r.proofs != nil {
		return r.proofs
	}
	p := c.newProofs(r, prove.Options{})
	for _, name := range p.exact.Changed(ctx) {
		p.list = append(p.list, p.prove(ctx, name))
	}
	for i := range p.list {
		p.byName[p.list[i].Function] = &p.list[i]
	}
	p.doubtCallbacks(r)
	p.settle(r)
	r.proofs = p
	return p
}

func (p *proofs) prove(ctx context.Context, name string) Proof {
	result := p.exact.Prove(ctx, name)
	waived := !result.Proved && p.lenient != nil
	if waived {
		result = p.lenient.Prove(ctx, name)
	}
	if result.Proved {
		return Proof{Function: name, Verdict: IsProved, Waived: waived}
	}
	return Proof{Function: name, Verdict: IsUnknown, Reason: result.Reason}
}

// doubtCallbacks takes back the proof of a function that is gone, if code outside the module may call it by name.
func (p *proofs) doubtCallbacks(r *Result) {
	if len(p.list) == 0 {
		return
	}
	kept := r.After.ByName()
	for _, f := range changes.Callbacks(r.Before) {
		_, isKept := kept[f.Name]
		if !isKept {
			*p.byName[f.Name] = Proof{Function: f.Name, Verdict: IsUnknown, Reason: "it is gone, but an extern may be given its name, and call it"}
		}
	}
}

// settle gives the result its proofs. That a function is gone is right only if all that may have called it is.
func (p *proofs) settle(r *Result) {
	p.all = !slices.ContainsFunc(p.list, func(proof Proof) bool { return proof.Verdict != IsProved })
	r.Proofs = slices.Clone(p.list)
	kept := r.After.ByName()
	differs := map[string]bool{}
	for _, e := range r.Evidence {
		differs[e.Function] = e.Ground == Differs
	}
	for i, proof := range r.Proofs {
		if differs[proof.Function] { // the findings say how
			r.Proofs[i] = Proof{Function: proof.Function, Verdict: IsRefuted}
		}
		_, isKept := kept[proof.Function]
		if !isKept && !p.all && proof.Verdict == IsProved {
			r.Proofs[i] = Proof{Function: proof.Function, Verdict: IsUnknown, Reason: "it is gone, and not every function that may call it is proved"}
		}
	}
}

// covers reports whether a changed function needs no other evidence.
func (p *proofs) covers(f *changes.Function) bool {
	if f.Code[changes.Before] == nil || f.Code[changes.After] == nil {
		return p.all
	}
	return p.byName[f.Name] != nil && p.byName[f.Name].Verdict == IsProved
}

// proveFirst reports whether the proofs leave nothing to run. If they do not, it makes the runs that were put off.
func (c *Checker) proveFirst(ctx context.Context, r *Result) bool {
	r.postponed = false
	if r.After != nil && c.proveAll(ctx, r).all && r.Compared {
		c.noteProofs(r)
		return true
	}
	c.runOriginal(ctx, r)
	if r.Compared {
		c.judgeModule(ctx, r, r.After)
	}
	if !r.Compared && r.After != nil {
		c.noteProofs(r)
	}
	return false
}

// noteProofs makes the proofs all that the result's verdict rests on, besides its findings.
func (c *Checker) noteProofs(r *Result) {
	r.Inconclusive, r.Evidence = "", nil
	for _, proof := range r.Proofs {
		r.Waived = r.Waived || proof.Waived
		if proof.Verdict == IsUnknown {
			r.Inconclusive = cmp.Or(r.Inconclusive, proof.Function+" is not proved: "+proof.Reason)
		}
	}
	for _, doubt := range c.declarationDoubts(r) {
		r.Inconclusive = cmp.Or(r.Inconclusive, doubt)
	}
}
