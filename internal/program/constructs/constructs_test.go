package constructs_test

import (
	"testing"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
)

func of(t *testing.T, body string) constructs.Combination {
	t.Helper()
	file, err := hako.Parse("test.hako", []byte("static box Main { main() { local i = 0 local j = 0 local x = 0 "+body+" return 0 } }"))
	if err != nil {
		t.Fatal(err)
	}
	return constructs.Of(file)
}

func TestCombinations(t *testing.T) {
	const needed = "loop(i < 2) { if i == 1 { break } x = 1 i = i + 1 }"
	got, want := of(t, needed).String(), "break in an if in a loop, if in a loop, loop, update in a loop"
	if got != want {
		t.Errorf("got %s", got)
	}
	for _, c := range []struct {
		body                string
		contains, resembles bool
	}{
		{needed, true, true},
		{"loop(i < 2) { if i == 1 { break } print(x * 2) i = i + 1 }", false, true},
		{"loop(j < 2) { local k = 0 loop(k < 2) { if k == 1 { if x == 0 { break } } x = 1 k = k + 1 } j = j + 1 }", true, false},
		{"loop(i < 2) { if i == 1 { break } i = i + 1 } loop(j < 2) { x = 1 j = j + 1 }", false, true},
		{"loop(i < 2) { if i == 1 { break } local x = 1 j = 1 i = i + 1 }", true, false},
	} {
		has := of(t, c.body)
		if has.Contains(of(t, needed)) != c.contains || has.Resembles(of(t, needed)) != c.resembles {
			t.Errorf("%s: contains %v, resembles %v", c.body, has.Contains(of(t, needed)), has.Resembles(of(t, needed)))
		}
	}
}

func TestWhichShrunkProgramsResembleEachOther(t *testing.T) {
	for _, c := range []struct {
		one, other string
		resembles  bool
	}{
		{"print(0 ?? (x ? 1 : 2))", "print(match (0) { 0 => x || j, _ => 0 })", true},
		{"print(0 ?? (x ? 1 : 2))", "print(0 ?? (x = 1))", false},
		{"print(!x)", "loop(i < 2) { print(!x) i = i + 1 }", false},
		{`loop(i < 2) { x = "a".length() i = i + 1 }`, "loop(i < 2) { print(x * 2) i = i + 1 }", false},
	} {
		if of(t, c.one).Resembles(of(t, c.other)) != c.resembles {
			t.Errorf("%s and %s: want %v", c.one, c.other, c.resembles)
		}
	}
}
