package gen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// each checks that programs are valid and end, and passes them on.
func each(t *testing.T, options gen.Options, programs uint64, visit func(*mir.Module, outcome.Outcome, *interp.Profile)) {
	t.Helper()
	for index := range programs {
		m := gen.Generate(gen.Seed(3, index), options)
		err := mir.Validate(m)
		if err != nil {
			t.Fatalf("program %d: %v", index, err)
		}
		ended, run := interp.Run(t.Context(), m, interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 2_000_000}}})
		if !ended.Conclusive() {
			t.Fatalf("program %d %s", index, ended.Ending())
		}
		visit(m, ended, run)
	}
}

func depth(m *mir.Module) (deepest int) {
	for _, f := range m.Functions {
		deepest = max(deepest, mir.NewFlow(f).Loops().MaxDepth())
	}
	return deepest
}

func TestDefaultPrograms(t *testing.T) {
	var sizes []int
	total, executed, trapped, deepest := 0, 0, 0, 0
	each(t, gen.Options{}, 200, func(m *mir.Module, ended outcome.Outcome, run *interp.Profile) {
		sizes, total, executed, deepest = append(sizes, m.Size()), total+m.Size(), executed+run.Executed(), max(deepest, depth(m))
		if ended.End == outcome.Trapped && len(ended.Output) > 0 {
			trapped++
		}
	})
	slices.Sort(sizes)
	if sizes[100] < 200 || 100*executed < 80*total || trapped < 20 || trapped >= 100 || deepest != gen.MaxDepth {
		t.Errorf("median size %d, %d of %d instructions run, %d of 200 trap, depth %d", sizes[100], executed, total, trapped, deepest)
	}
}

func TestOnlyTheLastStatementTraps(t *testing.T) {
	for _, feature := range gen.FeatureList {
		each(t, gen.Options{Without: gen.Traps | feature.Set}, 30, func(m *mir.Module, ended outcome.Outcome, _ *interp.Profile) {
			if ended.End == outcome.Trapped {
				t.Fatalf("without %s, a program %s:\n%s", feature.Name, ended.Ending(), m.Text())
			}
		})
	}
}

func TestDepthIsKept(t *testing.T) {
	for most := 1; most <= 3; most++ {
		each(t, gen.Options{Depth: most}, 300, func(m *mir.Module, _ outcome.Outcome, _ *interp.Profile) {
			if depth(m) > most {
				t.Fatalf("--depth %d gives loops %d deep", most, depth(m))
			}
		})
	}
}

func TestFeaturesCanBeLeftOut(t *testing.T) {
	for features, banned := range map[gen.Features][]string{
		gen.Presets["vm"]: {"field_set", "neg ", "not ", "<<", ">>", " & ", "const true", "release_strong"},
		gen.Maps:          {"new MapBox"}, gen.Boxes: {"field_"}, gen.Functions | gen.Boxes | gen.Externs: {"call "},
	} {
		each(t, gen.Options{Without: features}, 300, func(m *mir.Module, _ outcome.Outcome, _ *interp.Profile) {
			at := slices.IndexFunc(banned, func(word string) bool { return strings.Contains(m.Text(), word) })
			if at >= 0 {
				t.Fatalf("a program holds %q", banned[at])
			}
		})
	}
}

func TestOrdinaryPresetHasOnlyOrdinaryArguments(t *testing.T) {
	each(t, gen.Options{Without: gen.Presets["ordinary"]}, 1000, func(m *mir.Module, _ outcome.Outcome, run *interp.Profile) {
		for position, f := range m.Functions {
			for b, block := range f.Blocks {
				for i, in := range block.Instrs {
					site := run.Functions[position].At(b, i)
					if site.Ordinary != site.Collection {
						t.Fatalf("%s has other arguments in\n%s", f.InstrText(in), m.Text())
					}
				}
			}
		}
	})
}

func steered(t *testing.T, preset string, features ...string) gen.Options {
	t.Helper()
	var options gen.Options
	err := options.Steer(preset, features)
	if err != nil {
		t.Fatal(err)
	}
	return options
}

// The features alone keep nearly all programs inside a profile, so that few have to be made again.
func TestProgramsKeepToTheirProfile(t *testing.T) {
	for _, preset := range []string{"ordinary", "vm", "vm,ordinary"} {
		options := steered(t, preset)
		outside := func(options gen.Options) (count int) {
			for index := range uint64(300) {
				if !options.Profile().Takes(t.Context(), gen.Generate(gen.Seed(3, index), options), outcome.Setup{}) {
					count++
				}
			}
			return count
		}
		checked, unchecked := outside(options), outside(gen.Options{Without: options.Without})
		if checked > 0 || unchecked > 10 {
			t.Errorf("%s: %d of 300 programs are outside, and %d at the first try", preset, checked, unchecked)
		}
	}
}

func TestFeaturesWidenAProfile(t *testing.T) {
	narrow := steered(t, "vm")
	for _, feature := range gen.FeatureList {
		if narrow.Without&feature.Set == 0 || feature.Set == gen.BoxText { // that one needs boxes too
			continue
		}
		options, shown := steered(t, "vm", feature.Name), false
		for index := uint64(0); index < 2000 && !shown; index++ {
			m := gen.Generate(gen.Seed(3, index), options)
			shown = !narrow.Profile().Takes(t.Context(), m, outcome.Setup{})
			if !options.Profile().Takes(t.Context(), m, outcome.Setup{}) {
				t.Fatalf("with %s, program %d is outside the wider profile", feature.Name, index)
			}
		}
		if !shown {
			t.Errorf("%s brings nothing back", feature.Name)
		}
	}
}

func TestIrregularIsAGroup(t *testing.T) {
	without := steered(t, "", "-irregular", "late-phis").Profile()
	if without.Refuses != profile.Departures {
		t.Errorf("the profile refuses %b", without.Refuses)
	}
}

func TestEveryOpMethodAndExternIsGenerated(t *testing.T) {
	ops, names := map[mir.Op]bool{mir.OpUnsupported: true}, map[string]bool{}
	odd := profile.Profile{Refuses: profile.OddIDs | profile.Unsupported}
	each(t, gen.Options{With: gen.Helpers | gen.Checked | gen.Names}, 1500, func(m *mir.Module, _ outcome.Outcome, run *interp.Profile) {
		if odd.Outside(m, run) != 0 {
			t.Fatalf("odd ids, or something unsupported, in\n%s", m.Text())
		}
		for _, f := range m.Functions {
			for _, in := range f.Instrs() {
				ops[in.Op], names[in.Name] = true, true
			}
		}
	})
	for op := range mir.NumOps {
		if !ops[op] {
			t.Errorf("no program has %s", op)
		}
	}
	rows := slices.Clone(mir.Externs)
	for receiver := range mir.AnyType.Each() {
		rows = append(rows, mir.AllMethods(receiver)...)
	}
	for _, row := range rows {
		makesHandle := row.Moves == mir.NewArray || row.Moves == mir.NewMap
		if !makesHandle && !slices.ContainsFunc(row.Names, func(name string) bool { return names[name] }) {
			t.Errorf("no program calls %s", row.Name())
		}
	}
}

func TestOneByteChangesLittle(t *testing.T) {
	operations := func(data []byte) map[string]int {
		counts := map[string]int{}
		for _, f := range gen.Generate(gen.Bytes(data), gen.Options{}).Functions {
			for _, in := range f.Instrs() {
				counts[in.Name+in.Operator.String()+in.Const.String()]++
			}
		}
		return counts
	}
	data := make([]byte, 1000)
	original := operations(data)
	var distances []int
	for at := 200; at < len(data); at += 7 {
		changed, distance := slices.Clone(data), 0
		changed[at]++
		for operation, count := range operations(changed) {
			distance += max(count-original[operation], 0)
		}
		if distance > 0 {
			distances = append(distances, distance)
		}
	}
	slices.Sort(distances)
	if len(distances) == 0 || distances[len(distances)/2] > 20 {
		t.Errorf("new instructions after changing one byte: %v", distances)
	}
}
