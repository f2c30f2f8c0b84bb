<PokerGame name="Limit hold'em">
  <Description>
    Hold'em with bets of one size, doubled on the turn and river.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <MinBet>10</MinBet>
  <BigBet>20</BigBet>
  <Betting limit="fixed" betcap="4"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="2"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet" minbet="BigBet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet" minbet="BigBet"/>
  </Sequences>
</PokerGame>
