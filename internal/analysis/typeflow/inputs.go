package typeflow

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// start calls the entry function. All objects among its arguments share one site.
func (a *Analysis) start(entry *Function) {
	args := outcome.Setup{Args: a.options.Args}.Arguments()
	args = args[:min(len(args), len(entry.Func.Params))]
	maker := &node{f: &Function{Called: true}}
	seen := map[*outcome.Contents]bool{}
	var pending []outcome.Value
	factOf := func(v outcome.Value) Fact {
		if v.Contents == nil {
			return scalar(v.Type.Set())
		}
		if !seen[v.Contents] {
			seen[v.Contents] = true
			pending = append(pending, v)
		}
		fact := a.allocate(maker, v.Type, v.Text)
		a.Inputs = fact.Sites
		return fact
	}
	entry.enter(len(args), func(i int) Fact { return factOf(args[i]) })
	for ; len(pending) > 0; pending = pending[1:] {
		owner := pending[0]
		for i, item := range owner.Contents.Items {
			if owner.Type == mir.TypeBox {
				a.storeField(maker, factOf(owner), owner.Contents.Keys[i], factOf(item))
			} else {
				a.store(maker, &a.elements, factOf(owner), factOf(item))
			}
		}
	}
	if a.options.Args == nil && len(args) > 0 { // any command line
		a.store(maker, &a.elements, factOf(args[0]), scalar(mir.Strings))
	}
}
