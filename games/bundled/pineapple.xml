<PokerGame name="Pineapple">
  <Description>
    Hold'em with three cards each, one of them thrown away before the flop.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <Betting limit="no"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="discard" mindiscards="1" maxdiscards="1"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
