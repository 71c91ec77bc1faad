package mutants_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
)

func TestEachWitnessFailsOnlyWithItsBug(t *testing.T) {
	quick := wasm.Options{Options: native.Options{Tier: native.Quick}}
	sound := wasm.New(quick)
	for _, mutant := range mutants.All() {
		witness, err := mutant.Witness()
		if err != nil {
			t.Fatal(err)
		}
		campaign := fuzz.MutantCampaign(mutant, 0, 1)
		checker, tampered := campaign.Checker, quick
		tampered.Tamper = mutant.Tamper
		checker.Engine = campaign.Engine.Native(tampered)
		r, err := checker.One(t.Context(), witness)
		if err != nil || r.Worst() == nil || witness.Size() > 25 {
			t.Errorf("%s: its witness of %d instructions shows nothing (%v)", mutant.Name, witness.Size(), err)
		}
		checker.Subject, checker.Engine = pipeline.SubjectOf(aotprep.Optimizer{}), sound
		if r, err := checker.One(t.Context(), witness); err != nil || r.Worst() != nil || r.Inconclusive != "" {
			t.Errorf("%s: its witness does not pass without the bug (%v)", mutant.Name, err)
		}
	}
}

func TestHakorunesAlgorithmsStopAtTwelveValues(t *testing.T) {
	m := corpus.Named("programs/matmul_phi_chain").Module()
	f := m.Functions[0]
	for name, analyze := range map[string]func(*ssa.Info) mutants.TypeTable{"old": mutants.AllInputsTyped, "fixed": mutants.ThroughCopies} {
		var ids []int64
		for v := range maps.Keys(analyze(ssa.Analyze(f))) {
			ids = append(ids, f.ValueID(v))
		}
		slices.Sort(ids)
		if !slices.Equal(ids, []int64{2, 3, 4, 10, 11, 12, 13, 14, 15, 39, 41, 43}) {
			t.Errorf("the %s algorithm types %v", name, ids)
		}
	}
	ours, arrays := typeflow.Analyze(m, typeflow.Options{}).Functions[0], 0
	for v := range f.NumValues() {
		if ours.Types(mir.Value(v)) == mir.Arrays {
			arrays++
		}
	}
	if arrays != 33 {
		t.Errorf("ours types %d values, want 33", arrays)
	}
}

func TestHakorunesAlgorithmsAreCaughtAtOnce(t *testing.T) {
	both, _ := mutants.Named("hakorune-all-inputs", "hakorune-through-copies")
	for _, mutant := range both {
		for seed := range uint64(10) {
			hunt, err := fuzz.HuntMutant(t.Context(), mutant, seed, 20)
			if err != nil || !hunt.Caught {
				t.Errorf("%s survives 20 programs of seed %d (%v)", mutant.Name, seed, err)
			}
		}
	}
}
