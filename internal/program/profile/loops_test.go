package profile_test

import (
	"testing"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/profile"
)

func TestLoopRules(t *testing.T) {
	for source, want := range map[string]profile.Rules{
		"loop(i < n && x < y) { if i == 1 { i += 1 continue } i = i + 1 }": 0,
		"loop(true) { if i > 1 { break } i = i + 1 }":                      0,
		"loop(i * i < n) { i = i + 1 }":                                    profile.OddHeader,
		"loop(i < n) { i = 5 }":                                            profile.OddHeader,
		"loop(true) { i = i + 1 if i > 1 { break } }":                      profile.OddEndless,
		"loop(i < n) { print(i & 1) i = i + 1 }":                           profile.BitsInLoop,
		"loop(i < n) { print((x = 1)) i = i + 1 }":                         profile.SugarInLoop,
		"loop(i < n) { if o.f > 1 { print(1) } i = i + 1 }":                profile.OddCondition,
		"loop(i < n) { print(x ? o.f : 1) i = i + 1 }":                     profile.RichTernary,
		"loop(i < n) { i = i + 1 break }":                                  profile.BareExit,
		"loop(i < n) { i = i + 1 if x { break } else { print(1) } }":       profile.ExitWithElse,
		"loop(i < n) { i = i + 1 if x { if y { continue } } }":             profile.DeepContinue,
		"loop(i < n) { i = i + 1 if x { y = 1 y = 2 } }":                   profile.PlainIf,
	} {
		file, err := hako.Parse("test.hako", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		got := profile.BrokenBy(&hako.Block{Stmts: file.Script})
		if got != want {
			t.Errorf("%s: breaks %b, want %b", source, got, want)
		}
	}
}
