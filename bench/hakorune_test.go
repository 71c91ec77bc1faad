package bench

import (
	"os"
	"testing"
)

func TestHakorunesVMGetsARatioForEachCase(t *testing.T) {
	if os.Getenv("HAKORUNE") == "" {
		t.Skip("HAKORUNE names no executable")
	}
	for flags, fromSource := range map[string]bool{"--mir-json-file": false, "--backend vm": true} {
		vm, err := Runner(t.TempDir(), `NYASH_VM_MAX_STEPS=0 "$HAKORUNE" `+flags+" {}")
		if err != nil {
			t.Fatal(err)
		}
		vm.FromSource = fromSource
		b := Bench{Tool: vm, Runs: 1}
		cases, err := b.Cases([]string{"matmul", "maplin", "arraymap", "linidx"}, "")
		if err != nil {
			t.Fatal(err)
		}
		result, err := b.Run(t.Context(), cases)
		if err != nil || len(result.Findings) > 0 || len(result.Rows) != len(cases) {
			t.Errorf("%s: %v, %+v", flags, err, result)
		}
	}
}
