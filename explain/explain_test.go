package explain_test

import (
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/explain"
)

func TestExplanations(t *testing.T) {
	for name, wants := range map[string][]string{
		"matmul_phi_chain": {
			"flows to 2, 10, 11, 39, 40, 55, 56, 70, 71, 100, 101", "array (33 values)", "%71.get() in block 11: eligible, in a loop 3 deep",
			"71 → 70 → 56 → 55 → 40 → 39 → 11 → 10 → 2 (newbox ArrayBox)", "cycle of phis 40 → 56 → 55 → 40",
		},
		"array_or_map":  {"merges an array with a map", "(newbox MapBox)"},
		"fib_rec":       {"a parameter; but in the whole module it is always of the type array"},
		"stack_box":     {"the field items"},
		"nested_arrays": {"an element of another collection"},
	} {
		text := explain.Module(corpus.Named("programs/"+name).Module(), "").String()
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, text)
			}
		}
	}
}

func TestAPhiThatNeverChangesIsNoCycle(t *testing.T) {
	traces, err := explain.Value(corpus.Named("programs/matmul_phi_chain").Module(), "", "", 11)
	if err != nil || !traces[0].Eligible || traces[0].Cycle != nil {
		t.Errorf("%+v, %v", traces, err)
	}
}
