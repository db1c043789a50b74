package lang

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/nullmessage"
	"govm/runtime/vm"
)

const elementClass = "java/lang/StackTraceElement"

var (
	elementClassObject   = vm.RefField{Class: elementClass, Name: "declaringClassObject"}
	elementClassName     = vm.RefField{Class: elementClass, Name: "declaringClass"}
	elementMethod        = vm.RefField{Class: elementClass, Name: "methodName"}
	elementFile          = vm.RefField{Class: elementClass, Name: "fileName"}
	elementLine          = vm.Field[int32]{Class: elementClass, Name: "lineNumber"}
	elementModule        = vm.RefField{Class: elementClass, Name: "moduleName"}
	elementModuleVersion = vm.RefField{Class: elementClass, Name: "moduleVersion"}
	elementLoader        = vm.RefField{Class: elementClass, Name: "classLoaderName"}
)

func throwable(m vm.Methods) {
	m.Add("fillInStackTrace(I)Ljava/lang/Throwable;", func(t *vm.Thread, a vm.Args) vm.Value {
		t.FillInStackTrace(a.Handle(0))
		return a.Value(0)
	})
}

func nullPointerException(m vm.Methods) {
	m.Add("getExtendedNPEMessage()Ljava/lang/String;", func(t *vm.Thread, a vm.Args) vm.Value {
		trace := t.Backtrace(a.Ref(0))
		if !t.VM.ShowCodeDetails || trace.HiddenTop || len(trace.Locations) == 0 || trace.Locations[0].Method().Flags.Has(classfile.Native) {
			return vm.Null
		}
		top := trace.Locations[0]
		return t.NewSymbol(nullmessage.For(top.Method().Class.File, top.Method().Member, top.BCI())).Value()
	})
}

func stackTraceElement(m vm.Methods) {
	m.Add("initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		return fillElements(t, a.Handle(0), t.Backtrace(a.Ref(1)).Locations)
	})
	m.Add("initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", func(t *vm.Thread, a vm.Args) vm.Value {
		return fillElements(t, a.Handle(0), t.ReadBacktrace(a.Ref(1), int(a.Int(2))).Locations)
	})
	m.Add("initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		fillElement(t, a.Handle(0), frameMethod(t, a.Ref(1)), int(*frameBCI.At(a.Ref(1))))
		return vm.Void
	})
}

func fillElements(t *vm.Thread, elements vm.Handle, locations []vm.Location) vm.Value {
	if len(locations) != elements.Ref().Length() {
		t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
	scope := t.Scope()
	for i, l := range locations {
		fillElement(t, t.Handle(t.Element(elements.Ref(), i)), l.Method(), l.BCI())
		t.Release(scope)
	}
	return vm.Void
}

// NewStackTrace returns a StackTraceElement[] for locations whose classes the caller keeps loaded.
func NewStackTrace(t *vm.Thread, locations []vm.Location) vm.Handle {
	return t.NewObjects(elementClass, len(locations), func(i int) vm.Arg {
		element := t.Allocate(t.Class(elementClass))
		fillElement(t, element, locations[i].Method(), locations[i].BCI())
		return element
	})
}

func fillElement(t *vm.Thread, element vm.Handle, m *class.Method, bci int) {
	assign := func(field *vm.RefField, symbol string) {
		if symbol != "" {
			field.Assign(t, element, t.Intern(symbol))
		}
	}
	c := m.Class
	elementClassObject.Assign(t, element, vm.Mirror{Class: c})
	elementClassName.Assign(t, element, t.NameOf(c))
	assign(&elementMethod, m.Name)
	assign(&elementFile, c.File.SourceFile())
	assign(&elementModule, c.Module().Name)
	assign(&elementModuleVersion, c.Module().Version)
	*elementLine.At(element.Ref()) = int32(vm.Line(m, bci))
	if !c.Loader.IsBoot() {
		elementLoader.Set(t, element.Ref(), vm.LoaderName.Get(t, c.Loader.Object))
	}
}
