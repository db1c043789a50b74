package env

import (
	"govm/gc/heap"
	"govm/runtime/classfile"
)

// platformCoder converts with sun.jnu.encoding, the encoding of paths, arguments and other names that the system keeps.
const platformCoder = "sun/nio/fs/Util"

// PlatformString returns a String, which must not be null, in the platform's encoding. It may reach a safepoint.
func (t *Thread) PlatformString(s heap.Ref) string {
	if text := t.String(t.NonNull(s)); classfile.IsASCII(text) {
		return text
	}
	encoded := t.CallStatic(platformCoder, "toBytes", "(Ljava/lang/String;)[B", t.Handle(s)).Ref()
	return string(heap.Elements[byte](encoded))
}

// NewPlatformString makes a String from text in the platform's encoding.
func (t *Thread) NewPlatformString(text string) Handle {
	if classfile.IsASCII(text) {
		return t.NewString(text)
	}
	return t.Handle(t.CallStatic(platformCoder, "toString", "([B)Ljava/lang/String;", t.NewBytes([]byte(text))).Ref())
}

// NewPlatformStrings makes a String[] from texts in the platform's encoding.
func (t *Thread) NewPlatformStrings(texts []string) Handle {
	return t.NewObjects("java/lang/String", len(texts), func(i int) Arg { return t.NewPlatformString(texts[i]) })
}

// NewLaunchString makes a String from an option or other text that the process was started with. Unlike
// NewPlatformString it works while the library is still collecting its properties, and loses nothing in the C locale.
func (t *Thread) NewLaunchString(text string) Handle {
	const constructor = "([BLjava/lang/String;)V"
	encoding := t.VM.LaunchEncoding
	if encoding == "" || classfile.IsASCII(text) {
		return t.NewString(text)
	}
	var decoded Handle
	exception := t.Try(func() {
		decoded = t.New("java/lang/String", constructor, t.NewBytes([]byte(text)), t.NewString(encoding))
	})
	if !exception.IsNull() { // the library lacks the encoding, and takes UTF-8 for it too
		return t.NewString(text)
	}
	return decoded
}

// NewLaunchStrings is NewLaunchString for a String[].
func (t *Thread) NewLaunchStrings(texts []string) Handle {
	return t.NewObjects("java/lang/String", len(texts), func(i int) Arg { return t.NewLaunchString(texts[i]) })
}
