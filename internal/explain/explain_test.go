package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/explain"
	"github.com/prepcheck/prepcheck/mir"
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

func TestAnExplanationGrowsLinearly(t *testing.T) {
	// Each of n arrays goes round all of n phis, and so reaches all of n calls.
	size := func(n int) int {
		var boxes, phis, calls strings.Builder
		for i := range n {
			fmt.Fprintf(&boxes, "%%%d = new ArrayBox()\n", 10000+i)
			fmt.Fprintf(&phis, "%%%d = phi [%%%d, b0], [%%%d, b1]\n", 20000+i, 10000+i, 20000+(i+1)%n)
			fmt.Fprintf(&calls, "%%%d.push(%%1)\n", 20000+i)
		}
		m := mir.MustParseText("func main() {\nb0:\n%1 = const 1\n" + boxes.String() + "jump b1\nb1:\n" + phis.String() + calls.String() + "jump b1\n}")
		text := explain.Module(m, "").String()
		if !strings.Contains(text, ", …") || !strings.Contains(text, fmt.Sprintf("(%d more)", n-100)) {
			t.Errorf("it does not say what it leaves out:\n%.2000s", text)
		}
		return len(text)
	}
	small, large := size(500), size(2000)
	if large > 5*small {
		t.Errorf("four times the module gives %d bytes instead of %d", large, small)
	}
}
