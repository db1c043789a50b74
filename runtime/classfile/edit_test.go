package classfile_test

import (
	"bytes"
	"testing"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

func TestEditor(t *testing.T) {
	for _, name := range []string{"java/lang/Math", "java/lang/String", "java/util/HashMap"} {
		data := must.Get(classtest.Image().Find("java.base", name+".class"))
		file := must.Get(classfile.Parse(data, classfile.Options{}))
		e := file.Edit()
		e.AddMethod(classfile.Public, file.Methods[0].Name, file.Methods[0].Descriptor, classfile.Return)
		if !bytes.Equal(e.Bytes(), data) {
			t.Errorf("%s has changed, though nothing was added", name)
		}
		e.AddField(classfile.Private, "added", "J")
		e.AddMethod(classfile.Public, "added", "(JI)Z", classfile.Iconst0, classfile.Ireturn)
		edited := must.Get(classfile.Parse(e.Bytes(), classfile.Options{}))
		code, _ := edited.Code(&edited.Methods[len(file.Methods)])
		if edited.Fields[len(file.Fields)].Name != "added" || code.MaxLocals != 4 {
			t.Errorf("%s has the fields %v, and a method with %d locals", name, edited.Fields, code.MaxLocals)
		}
	}
}
