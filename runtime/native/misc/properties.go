package misc

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"govm/internal/account"
	"govm/runtime/cc/nss"
	"govm/runtime/env"
)

func properties(m env.Methods) {
	m.Add("vmProperties()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		var flat []string
		for _, p := range t.VM.Properties {
			flat = append(flat, p.Key, p.Value)
		}
		return t.NewLaunchStrings(flat).Value()
	})
	m.Add("platformProperties()[Ljava/lang/String;", platformProperties)
}

// platformProperties fills an array whose indexes the library's own constants give, since they differ by release.
func platformProperties(t *env.Thread, _ env.Args) env.Value {
	const raw = "jdk/internal/util/SystemProps$Raw"
	values := platformValues(t)
	array := t.NewArray(t.ArrayOf(t.Class("java/lang/String")), int(t.GetField(t.Static(raw, "FIXED_LENGTH"), 0).Int()))
	for name, value := range values {
		if index := t.Class(raw).FieldNamed("_" + name + "_NDX"); index != nil && (value != "" || name == "user_home") {
			t.SetElement(array, int(t.GetField(index, 0).Int()), t.NewLaunchString(value))
		}
	}
	return array.Value()
}

func platformValues(t *env.Thread) map[string]string {
	directory, err := unix.Getwd()
	if err != nil {
		t.Throw("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	var system unix.Utsname
	t.Check(unix.Uname(&system))
	values := map[string]string{
		"user_dir": directory, "java_io_tmpdir": "/tmp",
		"os_name": "Linux", "os_version": unix.ByteSliceToString(system.Release[:]),
		"os_arch":        strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),
		"file_separator": "/", "path_separator": ":", "line_separator": "\n",
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
	}
	values["user_name"], values["user_home"] = userAndHome(t.VM.Feature)
	display, format := locales()
	if format.encoding != ascii && format.encoding != utf8 {
		t.VM.LaunchEncoding = format.encoding
	}
	values["display_language"] = display.language
	values["display_script"] = display.script
	values["display_country"] = display.country
	values["format_language"] = format.language
	values["format_script"] = format.script
	values["format_country"] = format.country
	values["file_encoding"] = format.encoding
	values["native_encoding"] = format.encoding
	values["sun_jnu_encoding"] = format.encoding
	for descriptor, name := range [...]string{"stdin_encoding", "stdout_encoding", "stderr_encoding"} {
		if _, err := unix.IoctlGetTermios(descriptor, unix.TCGETS); err == nil {
			values[name], values["sun_"+name] = format.encoding, format.encoding
		}
	}
	return values
}

// userAndHome answers "?" for what is not known. From JDK 19 on, $HOME replaces a missing home or one like "/".
func userAndHome(feature int) (name, home string) {
	user, found := nss.OwnUser()
	if !found {
		user = account.User{Name: "?", Home: "?"}
	}
	if feature >= 19 && len(user.Home) < 2 {
		return user.Name, cmp.Or(os.Getenv("HOME"), "?")
	}
	return user.Name, user.Home
}
