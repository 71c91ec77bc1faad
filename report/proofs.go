package report

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
)

// Function is the verdict of prove on one changed function.
type Function struct {
	check.Proof
	File string `json:"file"`
}

// ListProofs makes the report one of prove, whose verdict rests on the proofs of its files' functions.
func (r *Report) ListProofs() {
	functions := []Function{}
	for _, file := range r.Files {
		for _, proof := range file.Proofs {
			functions = append(functions, Function{proof, file.Path})
		}
	}
	r.Functions, r.Checks = functions, "a proof"
}

// proofSummary counts the verdicts.
func (r *Report) proofSummary() string {
	counts := map[check.ProofVerdict]int{}
	for _, f := range r.Functions {
		counts[f.Verdict]++
	}
	return fmt.Sprintf("%s: %d proved, %d refuted, %d unknown",
		Count(len(r.Functions), "changed function"), counts[check.IsProved], counts[check.IsRefuted], counts[check.IsUnknown])
}

// proofTable leaves out the proved functions if there are many.
func (r *Report) proofTable() [][]string {
	table := [][]string{{"function", "verdict", ""}}
	for _, f := range r.Functions {
		name, note := f.Function, f.Reason
		if len(r.Files) > 1 {
			name = f.File + ": " + name
		}
		switch {
		case f.Verdict == check.IsProved && len(r.Functions) > shownSites:
			continue
		case f.Waived:
			note = "with the waived differences allowed"
		case f.BySolver:
			note = "by the solver"
		}
		table = append(table, []string{name, string(f.Verdict), note})
	}
	return table
}

// solverNote says what a solver would add, if one was missed.
func (r *Report) solverNote() string {
	missed := 0
	for _, file := range r.Files {
		missed += len(slices.DeleteFunc(slices.Clone(file.Proofs), func(p check.Proof) bool { return !p.LacksSolver }))
	}
	if missed == 0 {
		return ""
	}
	return fmt.Sprintf("\nNo solver was used. With Z3, or one named by --solver, %s could still be proved, or refuted by a rare input.\n", Count(missed, "function"))
}
