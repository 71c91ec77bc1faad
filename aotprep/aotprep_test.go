package aotprep_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func optimize(t *testing.T, o aotprep.Optimizer, m *mir.Module) *mir.Module {
	t.Helper()
	o.Validate = true
	m, err := o.Optimize(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Each testdata/PASS.CASE.mir goes through that pass, and must come out as PASS.CASE.golden.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.mir")
	untested := aotprep.Passes()
	for _, path := range paths {
		pass, _, _ := strings.Cut(filepath.Base(path), ".")
		untested = slices.DeleteFunc(untested, func(name string) bool { return name == pass })
		m, err := mir.ReadFile(path, mir.DefaultMaxFileSize)
		if err != nil {
			t.Fatal(err)
		}
		got, golden := optimize(t, aotprep.Optimizer{Passes: []string{pass}}, m).Text(), strings.TrimSuffix(path, "mir")+"golden"
		if *update {
			_ = os.WriteFile(golden, []byte(got), 0o666)
		}
		want, _ := os.ReadFile(golden)
		if got != string(want) {
			t.Errorf("%s: %s", path, cmp.Diff(string(want), got))
		}
	}
	if len(untested) > 0 {
		t.Errorf("no golden file for %v", untested)
	}
}

func TestRealProgramsRunNoGenericCall(t *testing.T) {
	for _, name := range []string{"matmul", "matmul_phi_chain", "maplin", "arraymap", "linidx", "sieve", "swap_buffers", "nested_arrays", "fib_rec", "stack_box"} {
		m := optimize(t, aotprep.Optimizer{}, corpus.Named("programs/"+name).Module())
		_, profile := interp.Run(t.Context(), m, interp.Options{})
		census := check.TakeCensus(m, profile)
		if census.Generic.Executed > 0 || census.Helper.Executed == 0 {
			t.Errorf("%s executes %d generic calls and %d helper calls", name, census.Generic.Executed, census.Helper.Executed)
		}
	}
}

func TestHelperNames(t *testing.T) {
	for current, want := range map[bool][]string{false: {"array.get_h", "array.set_h", "array.push_h"}, true: {"slot_load_hi", "slot_store_hii", "slot_append_hh"}} {
		text := optimize(t, aotprep.Optimizer{CurrentHelpers: current}, corpus.Named("programs/matmul").Module()).Text()
		for _, helper := range mir.Helpers {
			if strings.Contains(text, helper.Name+"(") && helper.Classic == current {
				t.Errorf("current %v: wrote %s", current, helper.Name)
			}
		}
		at := slices.IndexFunc(want, func(name string) bool { return !strings.Contains(text, name+"(") })
		if at >= 0 {
			t.Errorf("current %v: did not write %s", current, want[at])
		}
	}
}

func TestBlameNamesOneRewrite(t *testing.T) {
	hasSet := func(m *mir.Module) bool { return strings.Contains(m.Text(), "array.set_h") }
	culprit, found := aotprep.Optimizer{}.Blame(t.Context(), corpus.Named("programs/matmul_phi_chain").Module(), hasSet)
	if !found || culprit.Pass != aotprep.CollectionsHot || !strings.Contains(culprit.Text, ".set(%124, %107)") {
		t.Errorf("blamed %+v", culprit)
	}
	if _, found := (aotprep.Optimizer{}).Blame(t.Context(), corpus.Named("programs/collatz").Module(), hasSet); found {
		t.Error("blamed a rewrite for a failure that never happens")
	}
}
