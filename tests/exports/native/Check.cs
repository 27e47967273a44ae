// Makes the calls of a recorded match through the C# wrapper. It fails at the first command that differs.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Neuroevo;

static class Check
{
    static T Read<T>(BinaryReader file)
    {
        var pin = GCHandle.Alloc(file.ReadBytes(Marshal.SizeOf<T>()), GCHandleType.Pinned);
        try { return Marshal.PtrToStructure<T>(pin.AddrOfPinnedObject()); }
        finally { pin.Free(); }
    }

    static T[] Read<T>(BinaryReader file, double count)
    {
        return Enumerable.Range(0, (int)count).Select(_ => Read<T>(file)).ToArray();
    }

    class Recorded : IWorld
    {
        public readonly Queue<double[]> Answers = new Queue<double[]>();

        public double Cast(double x, double y, double dx, double dy, double limit) { return Answers.Dequeue()[0]; }

        public double Route(double x, double y, double toX, double toY, out double nextX, out double nextY)
        {
            double[] answer = Answers.Dequeue();
            nextX = answer[1];
            nextY = answer[2];
            return answer[0];
        }
    }

    static int Main(string[] arguments)
    {
        var file = new BinaryReader(File.OpenRead(arguments[0]));
        NeuroevoBot bot = null;
        var world = new Recorded();
        int decisions = 0;
        while (file.BaseStream.Position < file.BaseStream.Length)
        {
            double[] call = Enumerable.Range(0, 8).Select(_ => file.ReadDouble()).ToArray();
            switch ((int)call[0])
            {
                case 0:
                    int[] teams = Enumerable.Range(0, (int)call[2]).Select(each => each < call[4] ? 0 : 1).ToArray();
                    bot = new NeuroevoBot((int)call[1], teams, (uint)call[3]);
                    break;
                case 1: bot.Reset(call[1]); break;
                case 2:
                    for (int each = 0; each < call[4]; each++) world.Answers.Enqueue(Read<double>(file, 3));
                    Body body = Read<Body>(file);
                    body.Ammo[body.Weapon] = body.Ammo[body.Weapon];
                    Command made = bot.Decide(call[1], body, Read<Contact>(file, call[2]).Concat(new Contact[call[2] < 60 ? 2 : 0]).ToArray(), Read<Projectile>(file, call[3]));
                    if (!made.Equals(Read<Command>(file))) return 1;
                    decisions++;
                    break;
                case 3: bot.NoteHit(call[1], (int)call[2], (int)call[3], call[4], call[5], call[6]); break;
                case 4: bot.NoteDeath((int)call[1]); break;
                case 10: bot.SetPlayer((int)call[1]); break;
                case 11: bot.SetUnit((int)call[1], (Unit)call[2]); break;
                case 12: bot.NoteDown((int)call[1], call[2], call[3], call[4], call[5]); break;
                case 13: bot.NoteWave((int)call[1], (int)call[2]); break;
                case 14: bot.UseWorld(world); break;
                case 15: bot.AddItem((Item)call[1], call[2], call[3]); break;
                case 5: bot.NotePickup((int)call[1], call[2], call[3], call[4]); break;
                case 6: bot.NoteFlag(call[1], (int)call[2], (FlagState)call[3], (int)call[4], call[5], call[6]); break;
                case 7: bot.NoteScore(call[1], (int)call[2], call[3]); break;
                case 8: bot.NoteHalfTime(); break;
                case 9: bot.NoteMessage(call[1], (int)call[2], (Say)call[3], (int)call[4], call[5], call[6]); break;
            }
        }
        // A world that throws, as it has no answers left.
        bot.UseWorld(world);
        try { bot.Decide(1e5, new Body { FaceX = 1, Health = 100 }, new Contact[9], 0); return 2; }
        catch (InvalidOperationException) { }
        try { bot.Reset(double.NaN); }
        catch (NeuroevoException error) { Console.WriteLine("All {0} commands agree. {1}", decisions, error.Status); }
        bot.Dispose();
        return 0;
    }
}
