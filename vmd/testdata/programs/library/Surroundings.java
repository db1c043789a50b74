import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** Runs itself in other surroundings: time zones, locales, a terminal, and a socket as standard input. Needs bash and script. */
public class Surroundings extends Steps {
    static String child(String role, String... variables) throws Exception {
        var builder = new ProcessBuilder(sameMachine("Surroundings", role, "\u00e9")).directory(scratch().toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("LC_") || name.equals("LANG"));
        for (String variable : variables) builder.environment().put(variable.split("=")[0], variable.split("=", 2)[1]);
        String output = new String(builder.start().getInputStream().readAllBytes(), "ISO-8859-1").trim();
        builder.directory().delete();
        return output;
    }

    static String quoted(String role) { return "'" + String.join("' '", sameMachine("Surroundings", role)) + "'"; }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            play(args[0], args[args.length - 1]);
            return;
        }
        for (String zone : List.of("", ":Asia/Tokyo", "XYZ-3:30", "nonsense")) show("TZ=" + zone, () -> child("zone", "TZ=" + zone));
        for (String locale : List.of("C", "C.UTF-8")) show(locale, () -> child("names", "LC_ALL=" + locale));
        String installed = Files.createDirectory(Path.of("locales")).toAbsolutePath().toString();
        new ProcessBuilder("sh", "-c", "localedef -i sr_RS@latin -f ISO-8859-2 ./sr_RS@latin").directory(new File(installed)).start().waitFor();
        for (String setting : List.of("LANG=C.utf8", "LANG=xx_YY.UTF-8", "LC_CTYPE=UTF-8", "LANG=C.UTF-8 LC_TIME=xx", "LANG=sr_RS@latin", "LANG=sr_RS@latin LC_MESSAGES=C"))
            show(setting, () -> child("locale", (setting + " LOCPATH=" + installed).split(" ")));
        Files.createSymbolicLink(Path.of(installed, "hr_HR.ISO-8859-2"), Path.of("sr_RS@latin"));
        String inLatin2 = "c=$(printf '\\350'); mkdir $c; cd $c; vm=$1; shift; LC_ALL=croatian LOCPATH=$0 \"$vm\" -Dc=$c \"$@\"; rmdir ../$c";
        var command = new ArrayList<>(List.of("sh", "-c", inLatin2, installed));
        command.addAll(sameMachine("Surroundings", "options"));
        show("alias and options", () -> new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream().readAllBytes()).trim());
        try (var server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            new ProcessBuilder("bash", "-c", "exec " + quoted("inherit") + " <>/dev/tcp/127.0.0.1/" + server.getLocalPort()).start();
            try (var peer = server.accept()) {
                show("inherited", () -> new String(peer.getInputStream().readAllBytes()).replace(":" + server.getLocalPort(), ":PORT"));
            }
        }
        Process terminal = new ProcessBuilder("script", "-qec", quoted("console"), "/dev/null").start();
        InputStream screen = terminal.getInputStream();
        for (String answer : List.of("shown\n", "secret\n")) {
            for (int c; (c = screen.read()) != '?' && c != -1; ) System.out.print((char) c);
            terminal.getOutputStream().write(answer.getBytes());
            terminal.getOutputStream().flush();
        }
        show("screen", () -> new String(screen.readAllBytes()).trim());
    }

    static void play(String role, String argument) throws Exception {
        switch (role) {
            case "zone" -> show("zone", () -> TimeZone.getDefault().getID());
            case "locale" -> show("locale", () -> List.of(Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT), System.getProperty("native.encoding"),
                argument.chars().boxed().toList()));
            case "options" -> show("options", () -> List.of(Locale.getDefault(), System.getProperty("native.encoding"),
                (int) System.getProperty("c").charAt(0), System.getProperty("user.dir").endsWith("\u010d"), Files.exists(Path.of("").toAbsolutePath()),
                java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Dc=\u010d")));
            case "names" -> {
                File file = new File("caf\u00e9 \ud83d\ude00");
                show("created", () -> file.createNewFile() + " " + Arrays.toString(new File(".").list()[0].codePoints().toArray()) + " "
                    + file.getCanonicalFile().getName().equals(file.getName()) + " " + file.delete());
                show("missing", () -> { try { return new FileInputStream(file); } catch (IOException e) { return e.getMessage().hashCode(); } });
            }
            case "inherit" -> {
                try (var channel = (SocketChannel) System.inheritedChannel()) { channel.write(text("from " + channel.getRemoteAddress())); }
            }
            default -> show("typed", () -> System.console().readLine("name?") + " " + System.console().readPassword("password?").length);
        }
    }
}
