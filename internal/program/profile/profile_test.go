package profile_test

import (
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func TestTraits(t *testing.T) {
	const start = "func main() {\nb1:\n%1 = const 1\n%2 = new ArrayBox()\n%3 = new MapBox()\n"
	const phis = "jump b2\nb2:\n%4 = phi [%1, b1], [%4, b2]\n"
	for body, want := range map[string]profile.Traits{
		"%2.push(%1)\n%4 = %2 == %3\n%5 = check %1, Integer": 0,

		"%4 = %1 << %1":               profile.Bits,
		"%4 = %1 & %1":                profile.Bitwise,
		"%4 = const true":             profile.BoolConstants,
		"%4 = new Point()":            profile.UserBoxes,
		"%4 = checked %1 + %1, u8":    profile.Checked,
		"%4 = variant_make E, A, 0":   profile.Variants,
		"safepoint":                   profile.Safepoints,
		"extern nyash.map.size_h(%3)": profile.Helpers,
		"call nowhere()":              profile.Unsupported,
		"jump b0\nb0:":                profile.OddIDs,

		phis + "%5 = phi [%1, b1], [%4, b2]\nbranch %1, b3, b2\nb3:":               profile.PhiSwap,
		phis + "%6 = copy %4\n%5 = phi [%1, b1], [%6, b2]\nbranch %1, b3, b2\nb3:": profile.LatePhis,

		"%2.get(%1)":                           profile.Edges,
		"%4 = %2.push(%1)\ncall print(%4)":     profile.Results,
		"%2.push(%1, %1)":                      profile.OddArguments,
		"%4 = const null\n%2.insert(%1, %4)":   profile.StoredNulls,
		"%4 = const 1.5\n%3.set(%3, %1, %4)":   profile.StoredFloats | profile.OddArguments,
		"%3.set(%1, %2)\n%4 = %2 == %2":        profile.Identity,
		"%4 = const \"é\"\n%4.indexOf(%1, %1)": profile.WideSearch,
		"call panic(%1)":                       profile.Aborts,
		"release_strong %2":                    profile.Releases,

		"%4 = const -9223372036854775808\n%5 = const -1\n%6 = %4 % %5":                    profile.Aborts,
		"%4 = const 9223372036854775807\n%5 = const 9.223372036854776e+18\n%6 = %4 == %5": profile.RoundedEquality,
	} {
		m := mir.MustParseText(start + body + "\nret\n}")
		_, run := interp.Run(t.Context(), m, interp.Options{NoteQuirks: true})
		got := profile.Profile{Refuses: ^profile.Traits(0)}.Outside(m, run)
		if got != want {
			t.Errorf("got the traits %b, want %b, of\n%s", got, want, body)
		}
	}
}

func TestTheBuiltInOptimizerKeepsTheReadersForm(t *testing.T) {
	form := profile.Profile{Refuses: profile.OddIDs | profile.LatePhis}
	for index := range uint64(300) {
		m := gen.Generate(gen.Seed(1, index), gen.Options{Without: gen.LatePhis})
		optimized, err := aotprep.Optimizer{}.Optimize(t.Context(), m)
		if err != nil || !form.Takes(t.Context(), optimized, outcome.Setup{}) {
			t.Fatalf("program %d loses the form (%v)", index, err)
		}
	}
}
