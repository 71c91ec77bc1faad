package pass_test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/internal/subject/pass"
	"github.com/prepcheck/prepcheck/mir"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// enterRealPasses goes to the folder of the AotPrep passes, in the source tree that HAKORUNE_SOURCE names.
func enterRealPasses(t testing.TB) {
	root := os.Getenv("HAKORUNE_SOURCE")
	if root == "" {
		t.Skip("HAKORUNE_SOURCE does not name Hakorune's source tree")
	}
	t.Chdir(filepath.Join(root, "lang/src/llvm_ir/boxes/aot_prep/passes"))
}

// documentedFault finds a program whose first line gives its name, the pass and the finding.
var documentedFault = regexp.MustCompile("```\n(?://|;) (\\S+), (.*): (\\w+)\n((?s:.*?))```")

func TestTheDocumentedFaultsAreReal(t *testing.T) {
	faults := documentedFault.FindAllStringSubmatch(string(must(os.ReadFile("../../../docs/aotprep-faults.md"))), -1)
	if len(faults) < 20 {
		t.Fatalf("only %d programs were found on the page", len(faults))
	}
	enterRealPasses(t)
	for _, fault := range faults {
		path, line, kind, source := filepath.Join(t.TempDir(), fault[1]), fault[2], fault[3], fault[4]
		err := os.WriteFile(path, []byte(source), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		optimizer := must(pass.Optimizer("", line))
		optimizer.Timeout = 2 * time.Second
		found := findingsOn(t, optimizer, must(corpus.ReadFile(path, mir.DefaultMaxFileSize)))
		if len(found) != 1 || found[0] != kind {
			t.Errorf("%s gives %v, not %s", fault[1], found, kind)
		}
	}
}

func findingsOn(t *testing.T, optimizer *command.Optimizer, m *mir.Module) (kinds []string) {
	checker := check.Checker{Subject: check.Subject{check.Optimizing(optimizer, check.Traits{})}, Checks: check.DefaultChecks, Limits: check.DefaultLimits}
	for _, finding := range must(checker.One(t.Context(), m)).Findings {
		kinds = append(kinds, string(finding.Kind))
	}
	return kinds
}

const collectionsHot = "NYASH_AOT_MAP_KEY_MODE=auto collections_hot.hako"

func TestCollectionsHotKeepsMatmul(t *testing.T) {
	enterRealPasses(t)
	found := findingsOn(t, must(pass.Optimizer("", collectionsHot)), corpus.Named("programs/matmul.boxcall").Module())
	if found != nil {
		t.Error(found)
	}
}

func TestNumericCoreKeepsAMatrixProduct(t *testing.T) {
	enterRealPasses(t)
	const source = `box Dense { n  mul_naive(b) { return NyNumericMatI64.mul_naive(me, b) } }
		static box MatI64 { new(n) { local m = new Dense()  m.n = n  return m } }
		static box NyNumericMatI64 { mul_naive(a, b) { return a.n * b.n } }
		MatI64.new(2).mul_naive(MatI64.new(3))`
	m := must(hako.Lower(must(hako.Parse("product.hako", []byte(source)))))
	optimizer := must(pass.Optimizer("", "NYASH_AOT_NUMERIC_CORE=1 numeric_core.hako"))
	optimized := must(optimizer.Optimize(t.Context(), m)).Text()
	found := findingsOn(t, optimizer, m)
	if found != nil || !strings.Contains(optimized, "call NyNumericMatI64.mul_naive(") {
		t.Errorf("%v in\n%s", found, optimized)
	}
}

func BenchmarkCollectionsHotOnMatmul(b *testing.B) {
	enterRealPasses(b)
	compiled, input := must(pass.Optimizer("", collectionsHot)).InProcess, corpus.Named("benchmarks/matmul").Module().JSON()
	for b.Loop() {
		_, _, err := compiled.Run(b.Context(), input, io.Discard)
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCompileCollectionsHot(b *testing.B) {
	enterRealPasses(b)
	for b.Loop() {
		must(pass.Optimizer("", collectionsHot))
	}
}
