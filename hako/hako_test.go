package hako_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func programs() []string { return must(filepath.Glob("testdata/run/*.hako")) }

func lower(source string) (*mir.Module, error) {
	file, err := hako.Parse("x.hako", []byte(source))
	if err != nil {
		return nil, err
	}
	return hako.Lower(file)
}

// answer is what a module prints, and then its exit status.
func answer(t *testing.T, engine outcome.Engine, m *mir.Module) string {
	t.Helper()
	err := mir.Validate(m)
	if err != nil {
		t.Fatal(err)
	}
	o := engine.Run(t.Context(), outcome.Job{Module: m})[0]
	if !o.Conclusive() {
		t.Fatal(o.Ending())
	}
	return fmt.Sprintf("%sexit=%d\n", o.Output, o.ExitCode())
}

func TestProgramsGiveTheirAnswers(t *testing.T) {
	native := wasm.New(wasm.Options{})
	for _, path := range programs() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := string(must(os.ReadFile(strings.TrimSuffix(path, ".hako") + ".out")))
			m := must(hako.ReadFile(path, mir.DefaultMaxFileSize))
			for how, got := range map[string]string{
				"interpreted":  answer(t, interp.Engine{}, m),
				"through JSON": answer(t, interp.Engine{}, must(mir.Parse(m.JSON()))),
				"natively":     answer(t, native, m),
			} {
				if got != want {
					t.Errorf("%s:\n%s", how, cmp.Diff(want, got))
				}
			}
		})
	}
}

func TestEncodingsChangeNothing(t *testing.T) {
	const source = "static box Main {\n  main() { // é\n    print(\"two\nlines é\")\n  }\n}\n"
	want := must(hako.Parse("x.hako", []byte(source)))
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))
	for _, variant := range []string{crlf, "\ufeff" + source, utf16} {
		diff := cmp.Diff(want, must(hako.Parse("x.hako", []byte(variant))))
		if diff != "" {
			t.Errorf("%q: %s", variant, diff)
		}
	}
}

func TestRefusalsSayWhatAndWhere(t *testing.T) {
	for source, want := range map[string]string{
		"\n  local f = fn(x) { }":                         "line 2, column 13: a closure (fn) is not supported",
		"box A from B { }":                                "line 1, column 7: inheritance (from) is not supported",
		"try { } catch (e) { }":                           "line 1, column 9: catch is not supported",
		"box A { weak parent }":                           "line 1, column 9: a weak reference is not supported",
		"box A { once x: i64 { return 1 } }":              "line 1, column 9: a once or block-first field is not supported",
		"print('é' + y)":                                  "line 1, column 13: there is no variable y; declare it with local",
		"local a  local a":                                "line 1, column 16: a is declared twice in one block",
		"{ local a } a = 1":                               "line 1, column 13: there is no variable a; declare it with local",
		"return 1; break":                                 "line 1, column 11: break is in no loop",
		"loop { fini { break } }":                         "line 1, column 15: break is in no loop",
		"loop i in 0..2 { i = 1 }":                        "line 1, column 18: i is the index of a range, and cannot be assigned",
		"match 1 { 1 => 2 }":                              "line 1, column 1: this match needs a _ arm",
		"match none { None => 2 }":                        "line 1, column 1: this match has no arm for Option::Some",
		"new Nothing()":                                   "line 1, column 1: there is no box Nothing",
		"static box Main { main() { me.x = 1 } }":         "line 1, column 28: a field of a static box is not supported",
		"print('\xe9')":                                   "line 1, column 8: the byte 0xe9 is not UTF-8; save the file as UTF-8",
		"static box Main { Main() { } }":                  "line 1, column 1: the static box Main has no method main",
		"// nothing":                                      "line 1, column 1: there is no Main.main, and no other function or statement",
		"print(match 1 { _ => { return 7 } })":            "line 1, column 24: return cannot leave a block whose value is used",
		"loop { print({ break }) }":                       "line 1, column 16: break cannot leave a block whose value is used",
		"box B { birth(x) { } } box B { }":                "line 1, column 1: a box that is declared again with other constructors, as B is, is not supported",
		"box B { a: B f() { } delegate a exposes { f } }": "line 1, column 43: B already has a method f; expose this one as another name",
		"0x10":                `line 1, column 1: "0x10" is no number: ints are decimal, and floats have a point and no exponent`,
		"9223372036854775808": `line 1, column 1: "9223372036854775808" is too large for its type`,
		"print(\"open":        "line 1, column 7: this string does not end",
		"if 1 {":              "line 1, column 7: expected an expression, found the end of the file",
		"using no.such as N":  "line 1, column 1: using no.such: there is no such file beside this one, and no hako.toml above it",
	} {
		_, err := lower(source)
		var refusal *hako.Error
		if !errors.As(err, &refusal) || err.Error() != "x.hako: "+want {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestRecordsHaveNoIdentity(t *testing.T) {
	const escapes = "a record can only be put in a local"
	for use, want := range map[string]string{
		"local s = new R(1, 2)":                 "R has 1 fields, not 2",
		"print(new R(1))":                       escapes,
		"r.x = 2":                               "a field of a record cannot be assigned",
		"print(r.y)":                            "y is no field of R",
		"print(r == r)":                         escapes,
		"print([r])":                            escapes,
		"return r":                              escapes,
		"untyped(r)":                            escapes,
		"local s = true ? r : r":                escapes,
		"local s if true { s = r }":             "s must hold one type of record",
		"loop { r.x = 2  r = r with { x: 3 } }": "a field of a record cannot be assigned",
	} {
		_, err := lower("record R { x: i64 } function untyped(v) { } local r = R { x: 1 }; " + use)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", use, err)
		}
	}
}

// The verdicts are those of Hakorune's VM.
func TestExactOperationsTrapWhereHakoruneDoes(t *testing.T) {
	for body, traps := range map[string]bool{
		"print(a + a)":                              true,
		"print(a >> 9)":                             true,
		"print(wide < a)":                           true,
		"print(wide == a)":                          true,
		"print(wide < 1)":                           false,
		"print(a + 100u8)":                          false,
		"print(200u8 >> 9)":                         false,
		"print(me.x + me.x)":                        true,
		"print(p.x + p.x)":                          false,
		"me.next = p  print(me.next.x + me.next.x)": false,
		"if true { print(1) } print(me.x + me.x)":   false,
		"loop(i < 1) { if true { print(me.x + me.x) } i = i + 1 }":      true,
		"local s = a  loop(i < 1) { s = s + a  i = i + 1 }":             false,
		"local s = wide  loop(i < 1) { s = a  i = i + 1 } print(s + a)": true,
		"local r = R { x: 300 } print(r.x + r.x)":                       false,
		"local r = R { x: a } print(r.x + r.x)":                         true,
	} {
		m := must(lower("record R { x: u8 } box P { x: u8 = 200  next: P  f(a: u8, wide: u8, p: P) { local i = 0; " + body + " } }" +
			"new P().f(200, 300, new P())"))
		for _, form := range []*mir.Module{m, must(mir.Parse(m.JSON())), mir.MustParseText(m.Text())} {
			o, _ := interp.Run(t.Context(), form, interp.Options{})
			if (o.End == outcome.Trapped) != traps {
				t.Errorf("%s: %s", body, o.Ending())
			}
		}
	}
}

func TestALibraryHasNoEntry(t *testing.T) {
	m := must(lower("static box L { f(a, b) { return a - b } }"))
	_, err := m.Entry("")
	if !errors.Is(err, mir.ErrNoEntry) {
		t.Errorf("got %v", err)
	}
	_, err = m.Entry("L.f")
	if err == nil || !strings.Contains(err.Error(), `there is "L.f/2"`) {
		t.Errorf("got %v", err)
	}
}

func TestUnreachableLinesNeverRan(t *testing.T) {
	program := must(hako.Link(must(hako.Parse("x.hako", []byte("if true {\nreturn 1\nprint(2)\n}\nreturn 3\nprint(4)")))))
	m := must(program.Lower())
	got := program.Coverage(m, func(at mir.Source) bool { return at.Line <= 2 })[0].Ranges()
	if got != "3-6" {
		t.Error(got)
	}
}

func TestUsedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	err := txtar.Write(txtar.Parse([]byte(`-- hako.toml --
[modules]
gone = "lib/gone.hako"
-- k.hako --
static box K { e() { return 4 } f(n) { return n } }
`)), ".")
	if err != nil {
		t.Fatal(err)
	}
	m := must(lower(`using k  return externcall "K.e/0"() + externcall "K.f"(1)`))
	if answer(t, interp.Engine{}, m) != "exit=5\n" {
		t.Error("an externcall does not reach a used file")
	}
	_, err = lower("using gone")
	if err == nil || !strings.Contains(err.Error(), filepath.Join("lib", "gone.hako")) {
		t.Errorf("got %v", err)
	}
}

func TestNestingHasALimit(t *testing.T) {
	for _, opening := range []string{"(", "[", "{", "-", "1 + ", "x.f().", "if 1 {} else ", "if some v = 1 {} else ", "fini {} ", "match ", "some ", "1 ? 1 : "} {
		_, err := lower(strings.Repeat(opening, 50*hako.MaxNesting))
		if err == nil || !strings.Contains(err.Error(), "nested deeper than the limit of 1000") {
			t.Errorf("%s: got %v", opening, err)
		}
	}
	const deep = hako.MaxNesting - 10
	m := must(lower(strings.Repeat("(", deep) + "7" + strings.Repeat(")", deep)))
	if answer(t, interp.Engine{}, m) != "exit=7\n" {
		t.Error("a program within the limit is misread")
	}
}

func TestUsingFollowsTheManifest(t *testing.T) {
	dir := t.TempDir()
	err := txtar.Write(must(txtar.ParseFile("testdata/using.txtar")), dir)
	if err != nil {
		t.Fatal(err)
	}
	m := must(hako.ReadFile(filepath.Join(dir, "app", "main.hako"), mir.DefaultMaxFileSize))
	got := answer(t, interp.Engine{}, m)
	if got != "[exact, exported, rooted, package, searched, beside, exact]\nexit=0\n" {
		t.Error(got)
	}
	_, err = hako.ReadFile(filepath.Join(dir, "app", "main.hako"), 500)
	if err == nil || !strings.Contains(err.Error(), "larger than the limit of 500 bytes") {
		t.Errorf("the limit is for all files together: got %v", err)
	}
}

func TestTrapsNameLines(t *testing.T) {
	m := must(lower("function f(n) {\n  return 1 +\n    1 / n\n}\nf(0)"))
	o, _ := interp.Run(t.Context(), m, interp.Options{})
	if o.Where() != "at x.hako:3, in function.f/1\ncalled from x.hako:5, in main" {
		t.Error(o.Where())
	}
}

func TestAFactoryIsSpeltAsNumericCoreReadsIt(t *testing.T) {
	written := must(lower("static box M { new(n) { return n + 1 } } M.new(4)")).JSON()
	read := must(mir.Parse(written))
	if !strings.Contains(string(written), `"method":"new"`) || string(read.JSON()) != string(written) {
		t.Errorf("wrote %s, and then %s", written, read.JSON())
	}
	byName := strings.Replace(string(written), `"op":"boxcall"`, `"op":"call","name":"M.new"`, 1)
	for _, m := range []*mir.Module{read, must(mir.Parse([]byte(byName)))} {
		if answer(t, interp.Engine{}, m) != "exit=5\n" {
			t.Errorf("%s does not call M.new/1", m.JSON())
		}
	}
}

var withoutPositions = cmpopts.IgnoreTypes(hako.Pos{})

// roundTrip checks that a tree is what its text parses to, and that it is refused or lowers to a valid module.
func roundTrip(file *hako.File) error {
	printed := hako.Print(file)
	again, err := hako.Parse(file.Path, []byte(printed))
	if err != nil && strings.Contains(err.Error(), "nested deeper") {
		return nil // the printer's parentheses can add levels
	}
	if err != nil {
		return fmt.Errorf("%w in\n%s", err, printed)
	}
	if !cmp.Equal(file, again, withoutPositions) {
		return fmt.Errorf("%s\n%s", printed, cmp.Diff(file, again, withoutPositions))
	}
	file.Usings = nil // a test reads no file that chance has named
	m, err := hako.Lower(file)
	if err != nil {
		return nil
	}
	return mir.Validate(m)
}

func FuzzParse(f *testing.F) {
	for _, path := range programs() {
		f.Add(must(os.ReadFile(path)))
	}
	f.Add([]byte("using \"a b\" as C\n@rune Hint(inline) box B<T> { init { a, b } public c  transition E::A -> E::B by f }"))
	f.Fuzz(func(t *testing.T, source []byte) {
		file, err := hako.Parse("x.hako", source)
		if err != nil {
			return
		}
		err = roundTrip(file)
		if err != nil {
			t.Fatal(err)
		}
	})
}
