package tree

import "github.com/prepcheck/prepcheck/mir"

// The classes of boxes. They have the same fields, and may differ in their methods.
const (
	baseClass  = "Pair"
	otherClass = "Other"
)

// field is one of a box's.
type field struct {
	name  string
	holds Type
}

// fields are in the order of a new box's Kids. Only those that a program names are set and shown.
var fields = []field{{"x", Int}, {"y", Int}, {"next", Box}, {"items", Array}}

var collectionNames = [numTypes]string{Array: "ArrayBox", Shelf: "ArrayBox", Map: "MapBox"}

func (l *lowering) collection(n *Node) mir.Value {
	contents := l.operands(n.Kids)
	made := l.NewBox(collectionNames[n.Type])
	l.note(n)
	for i, v := range contents {
		switch {
		case n.Type != Map:
			l.Effect(mir.OpMethod, "push", made, v)
		case i%2 == 1:
			l.Effect(mir.OpMethod, "set", made, contents[i-1], v)
		}
		l.note(n)
	}
	return made
}

func (l *lowering) box(n *Node) mir.Value {
	contents := make([]mir.Value, min(len(n.Kids), len(fields)))
	for i := range contents {
		if l.namedFields[fields[i].name] && !n.Kids[i].isNull() {
			contents[i] = l.value(n.Kids[i])
		}
	}
	made := l.NewBox(n.class())
	l.note(n)
	for i, v := range contents {
		if v != mir.NoValue {
			l.Effect(mir.OpFieldSet, fields[i].name, made, v)
			l.note(n)
		}
	}
	return made
}

func (n *Node) isNull() bool { return n.Kind == Literal && n.Const == mir.Const{} }

// class is that of a new box.
func (n *Node) class() string {
	if n.Name == "" {
		return baseClass
	}
	return n.Name
}

// show prints the variables that may have changed.
func (l *lowering) show() {
	assigned := l.function.assigned(l.function.Body)
	for ref, v := range l.function.Variables {
		isResult := l.function.Result.Kind == Read && l.function.Result.Ref == ref && !v.Type.isReference()
		mayChange := assigned[ref] || v.Type.isReference() && v.Init != nil
		switch value := l.values[ref]; {
		case !v.Shown || !mayChange || isResult || value == mir.NoValue:
		case v.Type == Map:
			l.Print(l.Method("values", value))
		case v.Type == Box:
			l.showFields(value, true)
		default:
			l.Print(value)
		}
	}
}

func (l *lowering) showFields(box mir.Value, followsLinks bool) {
	for _, f := range fields {
		switch {
		case !l.storedFields[f.name] && f.holds == Int, !l.namedFields[f.name], f.holds != Int && !followsLinks:
		case f.holds == Box:
			l.showFields(l.Define(mir.OpFieldGet, f.name, box).Dst, false)
		default:
			l.Print(l.Define(mir.OpFieldGet, f.name, box).Dst)
		}
	}
}
