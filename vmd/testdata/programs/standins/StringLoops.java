import static java.nio.charset.StandardCharsets.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;

public class StringLoops extends Outcomes {
    /** In the last two, the bytes of some chars also appear across the border between others. */
    static final String[] ALPHABETS = {"ab\0", "abbbbbbbbbbbbbbbbbbbbbbb\u00e9", "a\u6100\u6161\0", "aaaaaaaaaaaaaaaaaaaaaaaaaaab\u6200"};

    public static void main(String[] args) {
        for (int i = 0; i < 600; i++) {
            String text = random(RANDOM.nextInt(i % 9 == 0 ? 300 : 30));
            int from = RANDOM.nextInt(text.length() + 1);
            search(text, random(RANDOM.nextInt(4)));
            search(text, text.substring(from));
            search(text, text.substring(0, from) + random(RANDOM.nextInt(2)));
            code(text);
        }
        for (String filler : new String[] {"x", "\u6100"}) {
            String text = filler.repeat((1 << 17) - 2) + "needle" + filler.repeat(900); // straddles two pieces
            search(text, "needle");
            search(text, text.substring(0, text.length() - 1) + "y");
            search("q" + filler.repeat(LONG), "q");
            code(text + "\u00e9");
        }
        print();
    }

    static String random(int length) {
        String alphabet = ALPHABETS[RANDOM.nextInt(ALPHABETS.length)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = alphabet.charAt(RANDOM.nextInt(alphabet.length()));
        }
        return new String(chars);
    }

    static void search(String text, String other) {
        int from = around(text.length()), c = other.isEmpty() ? 0x161 : other.charAt(0);
        note("equals", text.equals(other) ? 1 : 0);
        note("hashCode", other.hashCode());
        note("compareTo", text.compareTo(other));
        note("compareTo", new StringBuilder(text).compareTo(new StringBuilder(other)));
        note("indexOf", text.indexOf(other));
        note("indexOf", text.indexOf(other, from));
        note("indexOf", new StringBuilder(text).indexOf(other + "\0", from));
        note("indexOf char", text.indexOf(c, from));
        note("lastIndexOf char", text.lastIndexOf(c, from));
        note("lastIndexOf char", text.lastIndexOf(c, Integer.MAX_VALUE));
    }

    static void code(String text) {
        int from = around(text.length() / 3), to = around(text.length());
        char[] chars = text.toCharArray();
        attempt("getChars", () -> { char[] into = new char[chars.length]; text.getChars(from, to, into, 1); return Arrays.hashCode(into); });
        attempt("from chars", () -> new String(chars, from, to - from));
        attempt("substring", () -> text.substring(from, to));
        attempt("append", () -> new StringBuilder("\u6100").append(chars, from, to - from).append(text).toString());
        attempt("append", () -> new StringBuilder("a").append(chars, from, to - from).append(text).toString());
        for (Charset charset : new Charset[] {US_ASCII, ISO_8859_1, UTF_8}) {
            byte[] bytes = text.getBytes(charset);
            note("getBytes", bytes);
            attempt("from bytes", () -> new String(bytes, from, to - from, charset));
            note("encoder", charset.encode(CharBuffer.wrap(chars)).hashCode());
            note("decoder", charset.decode(ByteBuffer.wrap(bytes)).hashCode());
        }
    }
}
