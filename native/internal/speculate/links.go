package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// expectEndsOfLinks takes back the assumption that a field is set, where it links a box to another of its kind.
// Every list and tree ends somewhere, and the test for that may be in another function.
func expectEndsOfLinks(analysis *typeflow.Analysis) {
	for _, f := range analysis.Functions {
		if !f.Called {
			continue
		}
		for _, in := range f.Reached() {
			if in.Op == ssa.OpSureField && isLink(analysis, f.Fact(in.Args[0]), f.Fact(in.Dst)) {
				in.Op = mir.OpFieldGet
			}
		}
	}
}

func isLink(analysis *typeflow.Analysis, owner, field typeflow.Fact) bool {
	if field.Types != mir.Boxes {
		return field.Types == 0 // nothing is ever stored, so the read could only give up
	}
	kinds := len(analysis.BoxNames(owner.Sites)) + len(analysis.BoxNames(field.Sites))
	return len(analysis.BoxNames(owner.Sites|field.Sites)) < kinds
}
