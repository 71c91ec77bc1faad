package mir

import "slices"

// Factory is the static method that Hakorune's self-hosted compiler calls as a boxcall on
// a string constant: `"MatI64".new(2, 2)`. The NumericCore pass looks for that spelling.
//
// In memory it is an OpCall of `MatI64.new/2`. The string comes last, as an extra argument,
// which the function ignores, so that it stays defined for the writer.
const Factory = "new"

// SpellAsFactory has a call of a box's Factory written as a boxcall on box, the constant that holds its name.
func (in *Instr) SpellAsFactory(box Value) {
	in.Args = slices.Concat(in.Args, []Value{box})
	spelt := origin{}
	if in.origin != nil {
		spelt = *in.origin
	}
	spelt.op, spelt.name, spelt.form = in.Op, in.Name, factoryCall
	in.origin = &spelt
}

// resolveFactories turns each such boxcall into a call, if the module has the function.
func (m *Module) resolveFactories() {
	var positions map[string]int
	for _, f := range m.Functions {
		var texts map[Value]string
		for _, in := range f.Instrs() {
			if in.Op != OpMethod || in.Name != Factory || in.ByCallee {
				continue
			}
			if positions == nil {
				positions = m.ByName()
			}
			if texts == nil {
				texts = f.stringConstants()
			}
			box, args := in.Args[0], in.Args[1:]
			name := MethodFunction(texts[box], Factory, len(args))
			at, found := positions[name]
			if found && texts[box] != "" && len(m.Functions[at].Params) == len(args) {
				in.Op, in.Name, in.Args = OpCall, name, args
				in.SpellAsFactory(box)
			}
		}
	}
}

func (f *Function) stringConstants() map[Value]string {
	texts := map[Value]string{}
	for _, in := range f.Instrs() {
		if in.Op == OpConst && in.Const.Type == TypeString {
			texts[in.Dst] = in.Const.Text
		}
	}
	return texts
}

// asFactoryBoxcall returns the boxcall that a call was spelt as, or the call if its last argument no longer names the box.
func (w *jsonWriter) asFactoryBoxcall(call *Instr) *Instr {
	if w.texts == nil {
		w.texts = w.f.stringConstants()
	}
	last := len(call.Args) - 1
	if last < 0 || call.Name != MethodFunction(w.texts[call.Args[last]], Factory, last) {
		return call
	}
	return &Instr{Op: OpMethod, Name: Factory, Dst: call.Dst, Args: slices.Concat(call.Args[last:], call.Args[:last])}
}
