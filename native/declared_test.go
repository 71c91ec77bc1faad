package native

import (
	"testing"

	"github.com/prepcheck/prepcheck/mir"
)

func TestEveryBuiltinHasANativeVersion(t *testing.T) {
	need := func(name string, row *mir.Builtin, params ...int) {
		f := runtimeFunc(name)
		if f == nil {
			t.Errorf("the runtime lacks %s, for %s", name, row.Name())
			return
		}
		_, single := row.Gives.Only()
		tellsType := f.NumResults == 2 || f.NumResults == 1 && single || row.Gives&^mir.Nulls == 0
		if !tellsType || f.NumParams != params[0] && f.NumParams != params[len(params)-1] {
			t.Errorf("%s does not fit the declaration of %s", name, row.Name())
		}
	}
	for receiver := range mir.AnyType.Each() {
		for _, row := range mir.AllMethods(receiver) {
			need(methodFunc(&row), &row, 2+2*len(row.Params))
		}
	}
	for _, row := range mir.Externs {
		count := 0
		for _, types := range row.Params {
			count += wordsFor(types)
		}
		switch {
		case row.Helper != nil: // callHelper goes by its access, and TestBuiltinsOnOddOperands calls each
		case count == 0:
			need(externFunc(&row), &row, 0, 2)
		default:
			need(externFunc(&row), &row, count)
		}
	}
}
