// Unsafe reads and writes arrays at any offset, as compression and network libraries do.
import java.util.Arrays;
import sun.misc.Unsafe;

public class UnalignedAccess {
    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe u = (Unsafe) field.get(null);
        for (long at = Unsafe.ARRAY_BYTE_BASE_OFFSET; at < Unsafe.ARRAY_BYTE_BASE_OFFSET + 16; at++) {
            byte[] bytes = new byte[32];
            u.putLong(bytes, at, 0x0102030405060708L);
            u.putInt(bytes, at + 8, 0x090a0b0c);
            u.putShort(bytes, at + 12, (short) 0x0d0e);
            System.out.println(u.getLong(bytes, at + 1) + " " + u.getInt(bytes, at + 2) + " " + u.getShort(bytes, at + 3) + " "
                + u.getDouble(bytes, at) + " " + u.getFloat(bytes, at) + " " + Arrays.toString(bytes));
        }
    }
}
