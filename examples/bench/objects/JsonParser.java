// Parses JSON by recursive descent, a string for each character, as code that was written for clarity does.
// args: 100
import java.util.ArrayList;
import java.util.List;

public class JsonParser {
    abstract static class Value {
        abstract int weight();
    }

    static final class Text extends Value {
        final String text;

        Text(String text) { this.text = text; }
        int weight() { return text.length(); }
    }

    static final class Array extends Value {
        final List<Value> items = new ArrayList<>();

        int weight() {
            int sum = 1;
            for (Value item : items) sum += item.weight();
            return sum;
        }
    }

    static final class Members extends Value {
        final List<String> names = new ArrayList<>();
        final Array values = new Array();
        final int[] index = new int[32];

        void add(String name, Value value) {
            index[name.length() * 1402589 & index.length - 1] = names.size() + 1;
            names.add(name);
            values.items.add(value);
        }

        int weight() { return names.size() + values.weight(); }
    }

    final String input;
    int position = -1, line = 1, column, captureStart = -1;
    String current, captured = "";

    JsonParser(String input) { this.input = input; }

    void advance() {
        if ("\n".equals(current)) {
            line++;
            column = 0;
        }
        position++;
        column++;
        current = position < input.length() ? input.substring(position, position + 1) : null;
    }

    boolean accept(String character) {
        if (!current.equals(character)) return false;
        advance();
        return true;
    }

    void expect(String character) {
        if (!accept(character)) throw new IllegalStateException(character + " expected at " + line + ":" + column);
    }

    void skipSpace() {
        while (" ".equals(current) || "\t".equals(current) || "\n".equals(current) || "\r".equals(current)) advance();
    }

    boolean atDigit() { return current != null && current.compareTo("0") >= 0 && current.compareTo("9") <= 0; }

    void pauseCapture() {
        captured += input.substring(captureStart, position);
        captureStart = -1;
    }

    String endCapture() {
        String rest = input.substring(captureStart, position);
        String whole = "".equals(captured) ? rest : captured + rest;
        captured = "";
        return whole;
    }

    Value value() {
        skipSpace();
        Value value = switch (current) {
            case "n" -> word("null");
            case "t" -> word("true");
            case "f" -> word("false");
            case "\"" -> new Text(string());
            case "[" -> array();
            case "{" -> members();
            default -> number();
        };
        skipSpace();
        return value;
    }

    Value word(String word) {
        for (int i = 0; i < word.length(); i++) expect(word.substring(i, i + 1));
        return new Text(word);
    }

    String string() {
        advance();
        captureStart = position;
        while (!current.equals("\"")) {
            if (current.equals("\\")) {
                pauseCapture();
                advance();
                captured += current.equals("n") ? "\n" : current;
                captureStart = position + 1;
            }
            advance();
        }
        String text = endCapture();
        advance();
        return text;
    }

    Value number() {
        captureStart = position;
        accept("-");
        while (atDigit()) advance();
        if (accept(".")) while (atDigit()) advance();
        return new Text(endCapture());
    }

    Value array() {
        advance();
        Array array = new Array();
        if (accept("]")) return array;
        do array.items.add(value()); while (accept(","));
        expect("]");
        return array;
    }

    Value members() {
        advance();
        Members members = new Members();
        do {
            skipSpace();
            String name = string();
            expect(":");
            members.add(name, value());
        } while (accept(","));
        expect("}");
        return members;
    }

    public static void main(String[] args) {
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < 400; i++) {
            text.append("{\"id\":\"w").append(i * 37).append("\", \"bounds\":[").append(i).append(",-").append(i % 17)
                .append(".25,300],\"style\":[\"BORDER\",\"MULTI\"],\"visible\":").append(i % 3 == 0)
                .append(",\"parent\":null,\"label\":\"Item ").append(i % 9 == 0 ? "\\n" : "").append("of the list\"},\n");
        }
        String input = text.append("[]]").toString();
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            JsonParser parser = new JsonParser(input);
            parser.advance();
            sum = sum * 31 + parser.value().weight();
        }
        System.out.println("checksum " + sum);
    }
}
