package mir_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/prepcheck/prepcheck/mir"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t *testing.T, data []byte) *mir.Module {
	t.Helper()
	m, err := mir.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func tree(t *testing.T, data []byte) (decoded map[string]any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	err := decoder.Decode(&decoded)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestEverySpellingIsRead(t *testing.T) {
	for _, name := range []string{"hints", "spellings", "readers"} {
		m := parse(t, read(t, name+".json"))
		diff := cmp.Diff(string(read(t, name+".mir")), m.Text())
		if diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		again := parse(t, parse(t, []byte(m.Text())).JSON())
		if again.Text() != m.Text() {
			t.Errorf("%s changed on its way through text and JSON:\n%s", name, again.Text())
		}
	}
}

func TestHintsAreWrittenBack(t *testing.T) {
	source := read(t, "hints.json")
	diff := cmp.Diff(tree(t, source), tree(t, parse(t, source).Clone().JSON()))
	if diff != "" {
		t.Error(diff)
	}
}

func TestEditingDropsOnlyUntrueHints(t *testing.T) {
	m := parse(t, read(t, "hints.json")).Clone()
	f := m.Functions[0]
	entry := f.Blocks[0]
	entry.Instrs[0].Const = mir.Int(1) // was a bool, by its hint
	entry.Instrs = append(entry.Instrs[:1], &mir.Instr{Op: mir.OpRet})
	f.Blocks = f.Blocks[:1]
	f.MarkEdited()
	got := string(m.JSON())
	for text, kept := range map[string]bool{`"owner":"me"`: true, `"vendor":[1,2]`: true, `"successors":[]`: true, `instruction_index`: false, `"i1"`: false, `"7":`: false} {
		if strings.Contains(got, text) != kept {
			t.Errorf("%s: kept is %v in %s", text, !kept, got)
		}
	}
	c := parse(t, m.JSON()).Functions[0].Blocks[0].Instrs[0].Const
	if c != mir.Int(1) {
		t.Errorf("the int came back as %v", c)
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	for _, name := range []string{"hints.json", "hints.mir"} {
		clean := read(t, name)
		windows := []byte(strings.ReplaceAll(string(clean), "\n", "\r\n"))
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
		for _, saved := range [][]byte{windows, append([]byte("\xef\xbb\xbf"), clean...), little, big} {
			got, want := parse(t, saved).Text(), parse(t, clean).Text()
			if got != want {
				t.Errorf("%s starting %q reads as\n%s", name, saved[:4], got)
			}
		}
	}
}

func inMain(instrs string) string {
	return `{"functions":[{"name":"main","blocks":[{"id":3,"instructions":[` + instrs + `]}]}]}`
}

func TestBadInputSaysWhereAndWhy(t *testing.T) {
	for input, want := range map[string]string{
		"":                                  "empty",
		"{\"functions\":\n[{":               "line 2, column 3: the JSON ends early",
		`{"functions":[]} x`:                "column 18: more text follows",
		`{"functions":[],"functions":[]}`:   "duplicate",
		`{"functions":[]}`:                  "it has no functions",
		`{"kind":"Program","body":[]}`:      "hakorune --emit-mir-json OUT.json IN.hako",
		"static box Main {\n main() {}\n}":  "hakorune --emit-mir-json OUT.json IN.hako",
		strings.Repeat("[", 20000):          "limit of 10000 levels",
		"{\x00\"\x00":                       "UTF-16 without a byte order mark",
		inMain(`{"op":"copy","dst":1}`):     `function main: block 3, instruction 0: "src" must be an integer id`,
		inMain(`{"op":"ret","value":1.5}`):  "column 84: function main",
		"func main() {\nb0:\n  %1 = wat\n}": "line 3, column 8: expected an instruction",
		"func main() {\nb0:\n  ret\n":       "no closing }",

		inMain(`{"op":"const","dst":1,"value":{"type":"i64","value":9223372036854775808}}`): "cannot be 9223372036854775808",
		inMain(`{"op":"binop","dst":1,"operation":"<","lhs":1,"rhs":1}`):                    `"<" is no operation of binop`,
	} {
		_, err := mir.ReadValid("f", strings.NewReader(input), 1<<20)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
	_, err := mir.Read(strings.NewReader(inMain("")), 10)
	if err == nil || !strings.Contains(err.Error(), "--max-file-size") {
		t.Errorf("a file past the limit: %v", err)
	}
}

func TestValidate(t *testing.T) {
	const diamond = "b0:|%1 = const 1|branch %1, b1, b2|b1:|%2 = const 2|jump b2|b2:|"
	for body, want := range map[string]string{
		"b0:|ret %1":                                "block 0, instruction 0 (ret %1): %1 is not defined",
		"b0:|%1 = copy %1|ret":                      "does not dominate",
		"b0:|%1 = const 1|%1 = const 2|ret":         "%1 is defined again",
		"b0:|%1 = const 1":                          "does not end in",
		"b0:|ret|ret":                               "instructions follow",
		"b0:|jump b7":                               "block 7 does not exist",
		"b0:|ret|b0:|ret":                           "two blocks have this id",
		"b0:|%1 = phi [%1, b0]|jump b0":             "cannot stand in the entry block",
		diamond + "ret %2":                          "in block 1, does not dominate",
		diamond + "%3 = phi [%2, b1]|ret":           "no input for the predecessor block 0",
		diamond + "%3 = phi [%2, b0], [%2, b1]|ret": "does not dominate",
		diamond + "%3 = phi [%1, b0], [%1, b1], [%2, b1]|ret":    "two different inputs for block 1",
		diamond + "%4 = copy %3|%3 = phi [%1, b0], [%2, b1]|ret": "does not dominate",

		diamond + "%4 = const 4|%3 = phi [%1, b0], [%2, b1], [%2, b1], [%9, b8]|ret %3": "",
		"b0:|release_strong %9|ret|b1:|%1 = copy %7|%1 = copy %7":                       "",
	} {
		err := mir.Validate(mir.MustParseText("func f() {\n" + strings.ReplaceAll(body, "|", "\n") + "\n}"))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}
