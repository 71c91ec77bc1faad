package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// maxSimplifications bounds the runs that go into making an input easier to read.
const maxSimplifications = 100

// simplify makes an input's numbers, strings and objects as small as it can while it still differs. It changes no type.
func simplify(input *outcome.Input, differs func(outcome.Input) bool) {
	tries := 0
	still := func() bool {
		tries++
		return tries <= maxSimplifications && differs(*input)
	}
	seen := map[*outcome.Contents]bool{}
	for queue := [][]outcome.Value{input.Args, input.Answers}; len(queue) > 0 && tries < maxSimplifications; queue = queue[1:] {
		for i := range queue[0] {
			v := &queue[0][i]
			switch {
			case v.Contents == nil:
				simplifyScalar(v, still)
			case !seen[v.Contents] && !v.IsMadeUp():
				seen[v.Contents] = true
				dropItems(v.Contents, still)
				queue = append(queue, v.Contents.Items)
			}
		}
	}
}

var plainScalars = map[mir.Type][]mir.Const{
	mir.TypeInt:    {mir.Int(0), mir.Int(1), mir.Int(-1), mir.Int(2)},
	mir.TypeFloat:  {mir.Float(0), mir.Float(1), mir.Float(0.5)},
	mir.TypeString: {mir.String(""), mir.String("a"), mir.String("b")},
}

func simplifyScalar(v *outcome.Value, still func() bool) {
	old := v.Const
	for _, plain := range plainScalars[v.Type] {
		v.Const = plain
		if plain == old || still() {
			return
		}
	}
	v.Const = old
}

func dropItems(c *outcome.Contents, still func() bool) {
	for i := range slices.Backward(c.Items) {
		old := *c
		c.Items = slices.Delete(slices.Clone(c.Items), i, i+1)
		if c.Keys != nil {
			c.Keys = slices.Delete(slices.Clone(c.Keys), i, i+1)
		}
		if !still() {
			*c = old
		}
	}
}
